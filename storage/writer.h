#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "storage/environment.h"
#include "storage/store.h"

namespace lazulite {

// Group commit: one thread takes whatever jobs are waiting, and gives them one transaction. In the
// gaps it reclaims dropped tables.
class Writer {
 public:
  Writer(const Environment& environment, WallClock wall_clock);
  ~Writer();

  void submit(Job job);

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void commit_group(std::vector<Job>& group);

  // Says why the transaction failed, if it did.
  std::optional<std::string> transact(const std::function<void(Transaction&)>& change);

  const Environment& environment_;
  Sequence sequence_;
  bool has_garbage_ = false;
  Clock::time_point next_slice_;
  Clock::time_point next_reader_check_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Job> waiting_;
  bool stopping_ = false;

  std::thread thread_;
};

}  // namespace lazulite
