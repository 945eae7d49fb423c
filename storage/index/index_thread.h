#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "platform/thread.h"
#include "storage/index/index_step.h"
#include "storage/store_options.h"

namespace lazulite {

class Store;

// Builds and merges indexes, drops those that have lapsed, and runs errands in between. Every
// member can be called from any thread.
class IndexThread {
 public:
  // An index must not take the room that writes need.
  static constexpr std::uintmax_t disk_reserve_bytes = 128 << 20;

  // Gives what to change, if anything, so that no snapshot is held while the writer is waited for.
  using Errand = std::function<IndexStep(const Reader&, const Table&)>;

  // `folder` is on the disk that the data is on.
  IndexThread(Store& store, StoreOptions options, std::filesystem::path folder)
      : store_(store), options_(std::move(options)), folder_(std::move(folder)) {}

  // The store must take writes between these two.
  void start();
  void stop();
  void wake();

  // It replaces one of that topic that is waiting, and is left out if many are.
  void post(const std::string& account, const Table& table, const std::string& topic,
            Errand errand);

  bool has_disk_room() const;
  // Not soon after a step has failed.
  bool may_build() const { return Clock::now() >= no_builds_before_.load() && has_disk_room(); }

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void run_errands();
  Clock::time_point take_steps();
  void drop_lapsed();

  Store& store_;
  const StoreOptions options_;
  const std::filesystem::path folder_;
  std::atomic<Clock::time_point> no_builds_before_{};

  std::mutex mutex_;  // guards all below
  std::condition_variable wake_;
  bool is_woken_ = false;
  bool stopping_ = false;
  std::map<std::tuple<std::string, std::string, std::string>, Errand> errands_;
  std::optional<platform::Thread> thread_;
};

}  // namespace lazulite
