#include "storage/writer.h"

#include <algorithm>

namespace lazulite {
namespace {

using namespace std::chrono_literals;

constexpr auto quick_commit_time = 1ms;
constexpr auto idle_before_fold = 2ms;
constexpr auto busy_fold_interval = 10ms;
constexpr auto pause_after_failed_fold = 1s;
constexpr auto never = std::chrono::steady_clock::time_point::max();

// Whatever stops a job, as a damaged row does, is its own failure.
std::optional<ApiError> run_job(const Job& job, Transaction& transaction, Batch& batch) {
  const Batch::Mark start = batch.mark();
  try {
    job.change(transaction);
    return std::nullopt;
  } catch (const ApiError& error) {
    batch.roll_back(start);
    return error;
  } catch (const std::exception& error) {
    batch.roll_back(start);
    return ApiError(errors::internal_error, error.what());
  }
}

}  // namespace

Writer::Writer(Engine& engine, WallClock wall_clock, std::function<void()> on_index_work)
    : engine_(engine),
      on_index_work_(std::move(on_index_work)),
      sequence_(std::move(wall_clock), engine.clock()),
      next_tending_(Clock::now() + Engine::tending_interval),
      thread_([this] { run(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  thread_.join();
}

void Writer::submit(Job job) {
  std::unique_lock lock(mutex_);
  if (job.may_block_caller && !has_turn_ && waiting_.empty() && commits_are_quick_) {
    has_turn_ = true;
    lock.unlock();
    commit_group({&job, 1});
    lock.lock();
    return give_up_turn(lock);
  }
  waiting_.push_back(std::move(job));
  const bool is_asleep = !has_turn_;
  lock.unlock();
  if (is_asleep) wake_.notify_all();
}

void Writer::between_commits(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  ++waiting_for_turn_;
  wake_.wait(lock, [this] { return !has_turn_; });
  --waiting_for_turn_;
  // The lock is held throughout, so no turn can begin.
  wake_.notify_all();
  work();
}

// Wakes the writer's thread only if it would otherwise sleep through its work.
void Writer::give_up_turn(std::unique_lock<std::mutex>& lock) {
  has_turn_ = false;
  if (waiting_.empty() && waiting_for_turn_ == 0 && !stopping_ && next_chore() >= asleep_until_)
    return;
  lock.unlock();
  wake_.notify_all();
}

Writer::Clock::time_point Writer::next_chore() const {
  return folding_left_ == Folding::Work::none
             ? next_tending_
             : std::min({next_tending_, next_idle_fold_, next_busy_fold_});
}

void Writer::run() {
  std::vector<Job> jobs;
  std::unique_lock lock(mutex_);
  while (has_turn_ || !stopping_ || !waiting_.empty()) {
    const bool may_start = !has_turn_ && waiting_for_turn_ == 0;
    asleep_until_ = may_start ? next_chore() : never;
    if (!may_start || (waiting_.empty() && Clock::now() < asleep_until_)) {
      if (!has_turn_ && waiting_for_turn_ > 0) wake_.notify_all();
      asleep_until_ == never ? wake_.wait(lock) : void(wake_.wait_until(lock, asleep_until_));
      continue;
    }
    has_turn_ = true;
    jobs.swap(waiting_);
    lock.unlock();
    for (std::span left(jobs); !left.empty(); left = left.subspan(commit_group(left))) {
      if (left.size() < jobs.size()) do_chores();
    }
    jobs.clear();
    do_chores();
    lock.lock();
    has_turn_ = false;
  }
}

std::size_t Writer::commit_group(std::span<Job> jobs) {
  const auto start = Clock::now();
  std::vector<std::optional<ApiError>> errors;
  try {
    Batch batch = engine_.begin();
    LayerGraph layers(batch, sequence_);
    Transaction transaction(batch, layers, sequence_);
    while (errors.size() < jobs.size() && !engine_.is_full(batch)) {
      sequence_.catch_up();
      errors.push_back(run_job(jobs[errors.size()], transaction, batch));
    }
    engine_.commit(batch, sequence_.last());
    if (layers.has_index_work()) on_index_work_();
    if (layers.has_added_work()) folding_left_ = std::max(folding_left_, Folding::Work::some);
  } catch (const std::exception& error) {
    // A refusal fails too, as it may rest on another job's write.
    errors.assign(std::max<std::size_t>(errors.size(), 1),
                  ApiError(errors::internal_error, error.what()));
  }
  const auto end = Clock::now();
  commits_are_quick_ = end - start < quick_commit_time;
  next_idle_fold_ = std::max(next_idle_fold_, end + idle_before_fold);
  next_tending_ = std::min(next_tending_, end + Engine::tending_interval);
  for (std::size_t index = 0; index < errors.size(); ++index)
    jobs[index].done(std::move(errors[index]));
  return errors.size();
}

void Writer::do_chores() {
  const auto time = Clock::now();
  if (folding_left_ != Folding::Work::none && time >= std::min(next_idle_fold_, next_busy_fold_))
    fold();
  if (time >= next_tending_)
    next_tending_ = engine_.tend() ? Clock::now() + Engine::tending_interval : never;
}

void Writer::fold() {
  try {
    Batch batch = engine_.begin();
    LayerGraph layers(batch, sequence_);
    const Folding::Work left = folding_.step(batch, layers);
    engine_.commit(batch, sequence_.last());
    if (layers.has_index_work()) on_index_work_();
    folding_left_ = left;
    next_busy_fold_ = Clock::now() + (left == Folding::Work::urgent ? 0ms : busy_fold_interval);
    next_tending_ = std::min(next_tending_, Clock::now() + Engine::tending_interval);
  } catch (const std::exception&) {
    folding_.forget_progress();
    next_idle_fold_ = next_busy_fold_ = Clock::now() + pause_after_failed_fold;
  }
}

}  // namespace lazulite
