#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "storage/engine/engine.h"
#include "storage/layers/folding.h"
#include "storage/store.h"

namespace lazulite {

// Group commit: one thread takes whatever jobs are waiting, and gives them one commit. In the gaps
// it folds layers, and tends the engine.
class Writer {
 public:
  // `on_index_work` is called after a commit that leaves some, and must not block.
  Writer(Engine& engine, WallClock wall_clock, std::function<void()> on_index_work);
  ~Writer();

  void submit(Job job);
  // Runs `work` on this thread while nothing else writes.
  void between_commits(const std::function<void()>& work);

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void give_up_turn(std::unique_lock<std::mutex>& lock);
  Clock::time_point next_chore() const;
  // Returns how many of the jobs the commit had room for.
  std::size_t commit_group(std::span<Job> jobs);
  void do_chores();
  void fold();

  Engine& engine_;
  const std::function<void()> on_index_work_;
  Sequence sequence_;
  Folding folding_;
  Folding::Work folding_left_ = Folding::Work::some;
  bool commits_are_quick_ = true;
  Clock::time_point next_idle_fold_;
  Clock::time_point next_busy_fold_;
  Clock::time_point next_tending_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Job> waiting_;
  bool stopping_ = false;
  bool has_turn_ = false;  // some thread is writing, and owns the members above the mutex
  Clock::time_point asleep_until_ = Clock::time_point::min();  // of the writer's thread
  std::size_t waiting_for_turn_ = 0;
  std::thread thread_;
};

}  // namespace lazulite
