#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>

#include "platform/thread.h"
#include "storage/index/advisor.h"
#include "storage/index/steps.h"
#include "storage/store_options.h"

namespace lazulite {

class Store;

struct IndexState {
  std::string property;
  bool is_automatic;
  enum class Stage { building, ready, failed } stage;
  std::uint64_t bytes;
};

// Decides which indexes there are, and builds and merges them on a thread of its own. Every member
// can be called from any thread.
class Indexer {
 public:
  // `folder` is on the disk that the data is on.
  Indexer(Store& store, const StoreOptions& options, std::filesystem::path folder);

  // The store must take writes between these two.
  void start();
  void stop();
  void wake();

  // For an index that never lapses. These wait for a commit, but not for the build, and throw
  // ApiError.
  void add(const std::string& account, const std::string& table, const std::string& property);
  void drop(const std::string& account, const std::string& table, const std::string& property);

  // In order of name. It starts any that was asked for and is missing, as after a reset.
  std::vector<IndexState> list(const Reader& reader, const std::string& account,
                               const Table& table);

  // To be told of each page of a query. It does not block.
  void note_scan(const std::string& account, const Table& table, const Plan& plan,
                 const ScanCounts& counts, const IndexUse& use);

 private:
  using Clock = std::chrono::steady_clock;
  // Gives what to change, if anything. No snapshot is held while that waits for the writer, as a
  // map that has to grow waits for every snapshot.
  using Errand = std::function<IndexStep(const Reader&, const Table&)>;
  // What queries have spent, that some work of the indexer would spare them.
  struct Charge {
    std::size_t sum = 0;
    std::size_t next_review = 0;
  };

  void post(const std::string& account, const Table& table, const std::string& topic,
            Errand errand);
  // Gives the sum if it is time to look at it.
  std::optional<std::size_t> add_charge(const std::string& topic, std::size_t amount);
  void settle_charge(const std::string& topic);
  void charge_for_scan(const std::string& account, const Table& table, const Plan& plan,
                       const ScanCounts& counts);
  void charge_for_dead_entries(const std::string& account, const Table& table, const IndexUse& use);
  void run();
  void run_errands();
  Clock::time_point take_steps();
  void drop_lapsed();
  IndexStep starting(const Reader& reader, const std::string& account, const Table& table,
                     std::vector<std::string> properties) const;
  bool has_disk_room() const;
  bool may_build() const { return Clock::now() >= no_builds_before_.load() && has_disk_room(); }

  Store& store_;
  const StoreOptions options_;
  const std::filesystem::path folder_;
  std::atomic<Clock::time_point> no_builds_before_{};

  std::mutex mutex_;  // guards all below
  std::condition_variable wake_;
  bool is_woken_ = false;
  bool stopping_ = false;
  std::map<std::tuple<std::string, std::string, std::string>, Errand> errands_;
  std::map<std::string, Charge> charges_;
  std::optional<platform::Thread> thread_;
};

}  // namespace lazulite
