#include "storage/indexer.h"

#include <fmt/format.h>

#include "odata/model/names.h"
#include "odata/model/text.h"
#include "storage/index/roster.h"
#include "storage/index/stack_indexes.h"
#include "storage/index/steps.h"
#include "storage/store.h"

namespace lazulite {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t costly_dead_entries_min = 128;
constexpr std::size_t read_per_returned_min = 8;
constexpr std::size_t remembered_max = 1024;

constexpr auto use_recorded_every = 5min;
constexpr auto idle_before_replaced = 15min;
constexpr auto idle_before_dropped = 7 * 24h;
constexpr auto lapse_interval = 1h;
constexpr auto calm_time = 1s;
constexpr auto pause_after_failure = 1min;
// An index must not take the room that writes need.
constexpr std::uintmax_t disk_reserve_bytes = 128 << 20;

Table require_table(const Reader& reader, std::string_view account, std::string_view name) {
  auto table = reader.find_table(account, name);
  if (!table) throw no_such_table(name);
  return std::move(*table);
}

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::vector<std::string> missing_indexes(const Reader& reader, const Table& table) {
  std::vector<std::string> missing;
  for (const std::string& property : table.indexes) {
    if (!layers_lacking(reader.snapshot(), table.id, property).empty()) missing.push_back(property);
  }
  return missing;
}

}  // namespace

Indexer::Indexer(Store& store, const StoreOptions& options, std::filesystem::path folder)
    : store_(store), options_(options), folder_(std::move(folder)) {}

void Indexer::start() {
  thread_.emplace([this] { run(); });
}

void Indexer::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.reset();
}

void Indexer::wake() {
  {
    const std::lock_guard lock(mutex_);
    is_woken_ = true;
  }
  wake_.notify_one();
}

bool Indexer::has_disk_room() const {
  std::error_code unknown;  // which leaves the largest number
  return std::filesystem::space(folder_, unknown).available >= disk_reserve_bytes;
}

void Indexer::add(const std::string& account, const std::string& name,
                  const std::string& property) {
  if (field_named(property) == Comparison::Field::partition_key)
    throw ApiError(errors::invalid_input,
                   "rows are in order of PartitionKey, which needs no index");
  check_property_name(property);
  if (!has_disk_room()) {
    throw ApiError(errors::invalid_input,
                   fmt::format("an index needs {} MiB of free disk", disk_reserve_bytes >> 20));
  }
  const KeptIndexes kept = kept_indexes(store_.read().snapshot());
  store_.write([&](Transaction& transaction) {
    const Table table = require_table(transaction, account, name);
    start_index(transaction, table.id, property, options_.wall_clock(), DateTime::max(), kept);
    if (has(table.indexes, property)) return;
    auto properties = table.indexes;
    properties.push_back(property);
    transaction.set_indexes(account, table, std::move(properties));
  });
}

void Indexer::drop(const std::string& account, const std::string& name,
                   const std::string& property) {
  // A snapshot answers no query, and its index is built again after a reset.
  const KeptIndexes kept = kept_indexes(store_.read().snapshot(), [&](std::string_view asker) {
    return asker != account && !is_snapshot_account(asker);
  });
  store_.write([&](Transaction& transaction) {
    const Table table = require_table(transaction, account, name);
    bool was_there = false;
    for (const Serial layer : stack_of(transaction.snapshot(), table.id)) {
      was_there |= find_index(indexes_of(transaction.snapshot(), layer), property) != nullptr;
      if (!kept.contains({layer, property})) drop_indexes(transaction.batch(), layer, property);
    }
    if (auto properties = table.indexes; std::erase(properties, property) > 0)
      return transaction.set_indexes(account, table, std::move(properties));
    if (was_there) return;
    throw ApiError(errors::resource_not_found, fmt::format("the table '{}' has no index of '{}'",
                                                           table.name, excerpt(property)));
  });
}

std::vector<IndexState> Indexer::list(const Reader& reader, const std::string& account,
                                      const Table& table) {
  const Stack stack = stack_of(reader.snapshot(), table.id);
  std::map<std::string, std::uint64_t> sizes;
  for (const std::string& property : table.indexes) sizes[property] = 0;
  for (const Serial layer : stack) {
    for (const Index& index : indexes_of(reader.snapshot(), layer))
      sizes[index.property] += index.bytes() + summary_of_tail(reader.snapshot(), index).bytes;
  }
  if (!missing_indexes(reader, table).empty()) {
    post(account, table, "missing", [this, account](const Reader& now, const Table& same) {
      return starting(now, account, same, missing_indexes(now, same));
    });
  }
  StackIndexes indexes(reader.snapshot(), stack);
  std::vector<IndexState> states;
  for (const auto& [property, bytes] : sizes) {
    using enum IndexState::Stage;
    const bool was_asked_for = has(table.indexes, property);
    if (indexes.find(property) != nullptr) {
      states.push_back({property, !was_asked_for, ready, bytes});
    } else if (layers_lacking(reader.snapshot(), table.id, property).empty()) {
      states.push_back({property, !was_asked_for, building, bytes});
    } else if (was_asked_for) {
      const bool may_start = may_build() && has_room_for(reader.snapshot(), table.id, property);
      states.push_back({property, false, may_start ? building : failed, bytes});
    }
  }
  return states;
}

void Indexer::note_scan(const std::string& account, const Table& table, const Plan& plan,
                        const ScanCounts& counts, const IndexUse& use) {
  if (use.is_damaged) {
    return post(account, table, "damage", [](const Reader&, const Table& same) {
      return [id = same.id](Transaction& transaction) {
        for (const Serial layer : stack_of(transaction.snapshot(), id))
          drop_indexes(transaction.batch(), layer);
      };
    });
  }
  if (use.has_gap || (!use.properties.empty() &&
                      use.last_on_record + use_recorded_every < options_.wall_clock())) {
    post(account, table, "use of " + use.properties.front(),
         [this, account, used = use.properties](const Reader& now, const Table& same) mutable {
           const std::size_t depth = stack_of(now.snapshot(), same.id).size();
           std::erase_if(used, [&](const std::string& property) {
             return layers_lacking(now.snapshot(), same.id, property).size() == depth;  // dropped
           });
           return starting(now, account, same, std::move(used));
         });
  }
  if (use.dead_entries >= costly_dead_entries_min) charge_for_dead_entries(account, table, use);
  if (counts.rows_read >= costly_rows_min &&
      counts.rows_read >= read_per_returned_min * counts.rows_returned &&
      !plan.residual.is_always_true() && (options_.indexes_automatically || !table.indexes.empty()))
    charge_for_scan(account, table, plan, counts);
}

// Forks count together, as they mostly share their rows.
std::optional<std::size_t> Indexer::add_charge(const std::string& topic, std::size_t amount) {
  const std::lock_guard lock(mutex_);
  if (charges_.size() >= remembered_max) charges_.erase(charges_.begin());
  Charge& charge = charges_[topic];
  charge.sum += amount;
  if (charge.sum < charge.next_review) return std::nullopt;
  charge.next_review = charge.sum + charge.sum / 4;
  return charge.sum;
}

void Indexer::settle_charge(const std::string& topic) {
  const std::lock_guard lock(mutex_);
  charges_.erase(topic);
}

void Indexer::charge_for_scan(const std::string& account, const Table& table, const Plan& plan,
                              const ScanCounts& counts) {
  const std::string topic =
      excerpt(fmt::format("{} {}", table.name, fmt::join(plan.residual.names(), " ")), 1000);
  const auto bytes = add_charge(topic, counts.bytes_read);
  if (!bytes) return;
  post(account, table, topic,
       [this, account, topic, scans = CostlyScans{plan, counts.rows_read, *bytes}](
           const Reader& now, const Table& same) {
         Advice advice{missing_indexes(now, same)};
         if (advice.properties.empty() && options_.indexes_automatically)
           advice = advise(now, same, scans);
         if (!advice.properties.empty() || advice.is_served) settle_charge(topic);
         return starting(now, account, same, std::move(advice.properties));
       });
}

// A merge clears them out, once passing over them has cost as much as that would.
void Indexer::charge_for_dead_entries(const std::string& account, const Table& table,
                                      const IndexUse& use) {
  for (const std::string& property : use.properties) {
    const std::string topic = fmt::format("dead entries of {} {}", table.name, property);
    const auto passed = add_charge(topic, use.dead_entries);
    if (!passed) continue;
    post(account, table, topic,
         [this, topic, property, passed = *passed](const Reader& now,
                                                   const Table& same) -> IndexStep {
           for (const Serial layer : stack_of(now.snapshot(), same.id)) {
             const Indexes indexes = indexes_of(now.snapshot(), layer);
             const Index* index = find_index(indexes, property);
             if (index == nullptr || index->entries() > passed ||
                 index->runs.size() + summary_of_tail(now.snapshot(), *index).has_removals < 2)
               continue;
             settle_charge(topic);
             return prepare_clearing(layer, *index);
           }
           return nullptr;
         });
  }
}

void Indexer::post(const std::string& account, const Table& table, const std::string& topic,
                   Errand errand) {
  {
    const std::lock_guard lock(mutex_);
    if (errands_.size() < remembered_max)
      errands_[{account, table.name, topic}] = std::move(errand);
  }
  wake();
}

IndexStep Indexer::starting(const Reader& reader, const std::string& account, const Table& table,
                            std::vector<std::string> properties) const {
  if (properties.empty() || !may_build()) return nullptr;
  const bool is_crowded =
      std::ranges::any_of(stack_of(reader.snapshot(), table.id), [&](Serial layer) {
        return indexes_of(reader.snapshot(), layer).size() + properties.size() >
               indexes_per_table_max;
      });
  return
      [account, name = table.name, properties = std::move(properties), time = options_.wall_clock(),
       kept =
           is_crowded ? kept_indexes(reader.snapshot()) : KeptIndexes()](Transaction& transaction) {
        const Table current = require_table(transaction, account, name);
        for (const std::string& property : properties) {
          const bool was_asked_for = has(current.indexes, property);
          start_index(transaction, current.id, property, time,
                      was_asked_for ? DateTime::max() : time - idle_before_replaced, kept);
        }
      };
}

void Indexer::run() {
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

void Indexer::run_errands() {
  std::unique_lock lock(mutex_);
  const auto errands = std::exchange(errands_, {});
  lock.unlock();
  for (const auto& [key, errand] : errands) {
    try {
      std::optional<Reader> reader = store_.read();
      const IndexStep step =
          errand(*reader, require_table(*reader, std::get<0>(key), std::get<1>(key)));
      reader.reset();
      if (step) store_.write(step);
    } catch (const std::exception&) {
      // The table has gone, or has no room for another index. Its queries scan.
    }
  }
}

// One for each index that has any. Returns when to look again.
Indexer::Clock::time_point Indexer::take_steps() {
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

void Indexer::drop_lapsed() {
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
