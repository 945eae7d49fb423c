#include "storage/writer.h"

#include "storage/garbage.h"

namespace lazulite {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t slice_entries = 2000;  // about a millisecond
constexpr auto idle_before_slice = 2ms;
constexpr auto busy_slice_interval = 10ms;
constexpr auto pause_after_failed_slice = 1s;
constexpr auto reader_check_interval = 1s;

// A refusal is the job's own. Anything else may have left half a change, and fails the group.
std::optional<ApiError> run_job(const Job& job, Transaction& transaction) {
  const std::size_t changes = transaction.txn().changes();
  try {
    job.change(transaction);
    return std::nullopt;
  } catch (const ApiError& error) {
    if (transaction.txn().changes() != changes) throw;
    return error;
  }
}

}  // namespace

Writer::Writer(const Environment& environment, WallClock wall_clock)
    : environment_(environment),
      sequence_(std::move(wall_clock), environment.begin_read()),
      thread_([this] { run(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Writer::submit(Job job) {
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(job));
  }
  wake_.notify_one();
}

void Writer::run() {
  std::vector<Job> group;
  Clock::time_point idle_slice;
  while (true) {
    {
      std::unique_lock lock(mutex_);
      const auto has_work = [this] { return stopping_ || !waiting_.empty(); };
      if (has_garbage_) {
        wake_.wait_until(lock, idle_slice, has_work);
      } else {
        wake_.wait(lock, has_work);
      }
      if (stopping_ && waiting_.empty()) return;
      group.swap(waiting_);
    }
    const bool was_idle = group.empty();
    if (!was_idle) {
      commit_group(group);
      group.clear();
      idle_slice = Clock::now() + idle_before_slice;
    }
    if (has_garbage_ && (was_idle || Clock::now() >= next_slice_)) {
      const bool failed = transact([](Transaction& slice) {
                            reclaim_garbage(slice.txn(), slice_entries);
                          }).has_value();
      next_slice_ = Clock::now() + (failed ? pause_after_failed_slice : busy_slice_interval);
      if (failed) idle_slice = next_slice_;
    }
  }
}

void Writer::commit_group(std::vector<Job>& group) {
  std::vector<std::optional<ApiError>> refusals(group.size());
  const auto failure = transact([&](Transaction& transaction) {
    for (std::size_t index = 0; index < group.size(); ++index) {
      sequence_.catch_up();
      refusals[index] = run_job(group[index], transaction);
    }
  });
  // A refusal waits for the commit too, as it may rest on another job's write.
  for (std::size_t index = 0; index < group.size(); ++index) {
    group[index].done(failure ? ApiError(errors::internal_error, *failure)
                              : std::move(refusals[index]));
  }
}

std::optional<std::string> Writer::transact(const std::function<void(Transaction&)>& change) {
  try {
    if (Clock::now() >= next_reader_check_) {
      // A backup that was killed would otherwise keep freed pages from being reused.
      lmdb::check(mdb_reader_check(environment_.handle(), nullptr));
      next_reader_check_ = Clock::now() + reader_check_interval;
    }
    Transaction transaction(environment_.begin_write(), sequence_);
    change(transaction);
    lmdb::Txn& txn = transaction.txn();
    if (txn.changes() > 0) sequence_.save(txn);
    const bool garbage_left = has_garbage(txn);
    txn.commit();
    has_garbage_ = garbage_left;
    return std::nullopt;
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace lazulite
