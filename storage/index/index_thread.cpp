#include "storage/index/index_thread.h"

#include "storage/index/roster.h"
#include "storage/index/steps.h"
#include "storage/store.h"

namespace lazulite {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t errands_max = 1024;
constexpr auto idle_before_dropped = 7 * 24h;
constexpr auto lapse_interval = 1h;
constexpr auto calm_time = 1s;
constexpr auto pause_after_failure = 1min;

}  // namespace

void IndexThread::start() {
  thread_.emplace([this] { run(); });
}

void IndexThread::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.reset();
}

void IndexThread::wake() {
  {
    const std::lock_guard lock(mutex_);
    is_woken_ = true;
  }
  wake_.notify_one();
}

bool IndexThread::has_disk_room() const {
  std::error_code unknown;  // which leaves the largest number
  return std::filesystem::space(folder_, unknown).available >= disk_reserve_bytes;
}

void IndexThread::post(const std::string& account, const Table& table, const std::string& topic,
                       Errand errand) {
  {
    const std::lock_guard lock(mutex_);
    if (errands_.size() < errands_max) errands_[{account, table.name, topic}] = std::move(errand);
  }
  wake();
}

void IndexThread::run() {
  auto next_lapse = Clock::now();
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    is_woken_ = false;
    lock.unlock();
    auto next_step = Clock::now() + pause_after_failure;
    try {
      if (Clock::now() >= next_lapse) {
        next_lapse = Clock::now() + lapse_interval;
        drop_lapsed();
      }
      run_errands();
      next_step = take_steps();
    } catch (const std::exception&) {
      // The catalog is damaged or the disk is full, which requests report.
    }
    lock.lock();
    wake_.wait_until(lock, std::min(next_step, next_lapse),
                     [this] { return is_woken_ || stopping_; });
  }
}

void IndexThread::run_errands() {
  std::unique_lock lock(mutex_);
  const auto errands = std::exchange(errands_, {});
  lock.unlock();
  for (const auto& [key, errand] : errands) {
    try {
      std::optional<Reader> reader = store_.read();
      const IndexStep step =
          errand(*reader, reader->require_table(std::get<0>(key), std::get<1>(key)));
      reader.reset();
      if (step) store_.write(step);
    } catch (const std::exception&) {
      // The table has gone, or has no room for another index. Its queries scan.
    }
  }
}

// One for each index that has any. Returns when to look again.
IndexThread::Clock::time_point IndexThread::take_steps() {
  auto next = Clock::time_point::max();
  std::vector<std::pair<Serial, std::string>> unsettled;
  for_each_index(store_.read().snapshot(), [&](Serial layer, const Index& index) {
    if (index.unbuilt_from || index.runs.size() > 1) unsettled.emplace_back(layer, index.property);
  });
  for (const auto& [layer, property] : unsettled) {
    try {
      IndexStep step;
      {
        const Reader reader = store_.read();
        const Indexes indexes = indexes_of(reader.snapshot(), layer);
        const Index* index = find_index(indexes, property);
        if (index == nullptr) continue;
        // A tail's id is the time at which the one before it became a run.
        const DateTime sealed{Ticks(static_cast<Ticks::rep>(index->tail.number()))};
        const bool is_calm = std::chrono::abs(options_.wall_clock() - sealed) > calm_time;
        step =
            prepare_step(reader.snapshot(), layer, *index, is_calm, options_.generation_bytes / 2);
        if (step || awaits_calm(*index))
          next = std::min(next, Clock::now() + (step ? 0s : calm_time));
      }
      if (step && !has_disk_room()) throw StorageError("the disk is nearly full");
      if (step) store_.write(step);
    } catch (const std::exception&) {
      // Queries can do without it, and the disk may need its room.
      no_builds_before_ = Clock::now() + pause_after_failure;
      store_.write([&, layer = layer, property = property](Transaction& transaction) {
        drop_indexes(transaction.batch(), layer, property);
      });
    }
  }
  return next;
}

void IndexThread::drop_lapsed() {
  const DateTime idle_since = options_.indexes_automatically
                                  ? options_.wall_clock() - idle_before_dropped
                                  : DateTime::max();
  std::vector<std::pair<Serial, std::string>> idle;
  {
    const Reader reader = store_.read();
    for_each_index(reader.snapshot(), [&](Serial layer, const Index& index) {
      if (index.used < idle_since) idle.emplace_back(layer, index.property);
    });
    if (idle.empty()) return;
    const KeptIndexes kept = kept_indexes(reader.snapshot());
    std::erase_if(idle, [&](const auto& index) { return kept.contains(index); });
  }
  store_.write([&](Transaction& transaction) {
    for (const auto& [layer, property] : idle) drop_indexes(transaction.batch(), layer, property);
  });
}

}  // namespace lazulite
