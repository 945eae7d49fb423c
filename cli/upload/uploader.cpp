#include "cli/upload/uploader.h"

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "cli/client/row_lists.h"
#include "cli/terminal/progress.h"
#include "cli/upload/ledger.h"
#include "odata/model/limits.h"
#include "odata/model/wording.h"
#include "platform/stop_signals.h"

namespace lazulite {
namespace {

// Enough to hide a distant service's latency, and to fill a near one's group commits.
constexpr std::size_t workers_max = 16;
constexpr std::size_t queued_batches_max = 2 * workers_max;
// Enough to hide the cost of a request, while the queue stays small.
constexpr std::size_t listed_rows_max = 250;
static_assert(listed_rows_max <= row_list_rows_max);

class Uploader {
 public:
  Uploader(const TableClient& client, const Upload& job)
      : client_(client), job_(job), progress_("Writing " + job.table, "row", job.rows) {}

  void add(Entity entity) {
    const std::size_t bytes = batch_bytes(client_.endpoint(), entity);
    // Asked only once a table proves to need more than one batch.
    if (workers_.empty() && carrier_ == Carrier::changeset && !has_room_for(entity, bytes) &&
        takes_row_lists(client_.endpoint(), job_.table)) {
      carrier_ = Carrier::row_list;
    }
    if (!has_room_for(entity, bytes)) submit();
    open_.push_back(std::move(entity));
    open_bytes_ += bytes;
  }

  // Hands the open batch to the workers. Throws if one of them has failed.
  void submit() {
    if (open_.empty()) return;
    platform::throw_if_interrupted();
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return queue_.size() < queued_batches_max || !cause_.empty(); });
    if (!cause_.empty()) throw std::runtime_error(cause_);
    queue_.push_back(std::exchange(open_, {}));
    open_bytes_ = 0;
    if (workers_.size() < workers_max) workers_.emplace_back([this] { work(); });
    has_work_.notify_one();
  }

  // Keeps the first cause. Batches that are under way run to their end, and no other starts.
  void stop(std::string_view cause) {
    const std::lock_guard lock(mutex_);
    if (cause_.empty()) cause_ = cause;
    queue_.clear();
    has_room_.notify_one();
  }

  std::string finish() {
    {
      const std::lock_guard lock(mutex_);
      is_finishing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& worker : workers_) worker.join();
    if (cause_.empty()) return ledger_.totals();
    throw std::runtime_error(
        fmt::format("table {}: {}. {}", job_.table, cause_, ledger_.account()));
  }

 private:
  bool has_room_for(const Entity& entity, std::size_t bytes) const {
    if (open_.empty()) return true;
    if (open_bytes_ + bytes > limits::body_bytes_max) return false;
    if (carrier_ == Carrier::row_list) return open_.size() < listed_rows_max;
    return open_.size() < limits::batch_changes_max &&
           open_.front().partition_key == entity.partition_key;
  }

  // Empty when there is no more work.
  std::vector<Entity> take(std::uint64_t& number) {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [&] { return !queue_.empty() || is_finishing_; });
    if (queue_.empty()) return {};
    std::vector<Entity> batch = std::move(queue_.front());
    queue_.pop_front();
    number = batches_taken_++;
    has_room_.notify_one();
    return batch;
  }

  void work() {
    TableClient client = client_.sibling();
    while (true) {
      Ledger::Rows rows;
      std::vector<Entity> batch = take(rows.batch);
      if (batch.empty()) return;
      rows.count = batch.size();
      rows.first = describe_keys(batch.front().partition_key, batch.front().row_key);
      rows.last = describe_keys(batch.back().partition_key, batch.back().row_key);
      try {
        const auto written =
            load_batch(client, job_.table, job_.on_conflict, carrier_, std::move(batch));
        const std::lock_guard lock(mutex_);
        progress_.advance(rows.count);
        ledger_.note_done(rows, written);
      } catch (const std::exception& error) {
        stop(error.what());
        const std::lock_guard lock(mutex_);
        ledger_.note_failed(rows, dynamic_cast<const UnknownOutcome*>(&error) != nullptr);
      }
    }
  }

  const TableClient& client_;  // idle while there are workers
  const Upload& job_;
  Carrier carrier_ = Carrier::changeset;  // settled before there are workers
  std::vector<Entity> open_;
  std::size_t open_bytes_ = 0;
  std::vector<std::thread> workers_;

  std::mutex mutex_;  // guards all below
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  std::deque<std::vector<Entity>> queue_;
  std::uint64_t batches_taken_ = 0;
  bool is_finishing_ = false;
  std::string cause_;
  Ledger ledger_;
  Progress progress_;
};

// A SAS that cannot create a table may still write to one that exists. Returns the refusal.
std::exception_ptr try_to_create(TableClient& client, const std::string& table) {
  try {
    client.create_table(table);
    return nullptr;
  } catch (const ServiceError& error) {
    if (error.status() != 403 || client.endpoint().sas.empty()) throw;
    return std::current_exception();
  }
}

}  // namespace

std::string upload(TableClient& client, const Upload& job,
                   const std::function<void(const EntitySink&)>& produce) {
  platform::defer_interruption();
  Uploader uploader(client, job);
  try {
    platform::throw_if_interrupted();
    std::exception_ptr refusal = try_to_create(client, job.table);
    produce([&](Entity entity) {
      refusal = nullptr;
      uploader.add(std::move(entity));
    });
    if (refusal) std::rethrow_exception(refusal);
    uploader.submit();
  } catch (const std::exception& error) {
    uploader.stop(error.what());
  }
  return uploader.finish();
}

}  // namespace lazulite
