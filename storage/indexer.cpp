#include "storage/indexer.h"

#include <fmt/format.h>

#include "odata/model/names.h"
#include "odata/model/text.h"
#include "storage/index/advisor.h"
#include "storage/index/roster.h"
#include "storage/index/stack_indexes.h"
#include "storage/index/steps.h"
#include "storage/store.h"

namespace lazulite {
namespace {

using namespace std::chrono_literals;

// A scan of fewer rows costs no more than a point read or two.
constexpr std::size_t costly_rows_min = 512;
constexpr std::size_t costly_dead_entries_min = 128;
constexpr std::size_t read_per_returned_min = 8;

constexpr auto use_recorded_every = 5min;
constexpr auto idle_before_replaced = 15min;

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
    : store_(store), options_(options), thread_(store, options, std::move(folder)) {}

void Indexer::add(const std::string& account, const std::string& name,
                  const std::string& property) {
  if (field_named(property) == Comparison::Field::partition_key)
    throw ApiError(errors::invalid_input,
                   "rows are in order of PartitionKey, which needs no index");
  check_property_name(property);
  if (!thread_.has_disk_room()) {
    throw ApiError(errors::invalid_input, fmt::format("an index needs {} MiB of free disk",
                                                      IndexThread::disk_reserve_bytes >> 20));
  }
  const KeptIndexes kept = kept_indexes(store_.read().snapshot());
  store_.write([&](Transaction& transaction) {
    const Table table = transaction.require_table(account, name);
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
    const Table table = transaction.require_table(account, name);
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
    thread_.post(account, table, "missing", [this, account](const Reader& now, const Table& same) {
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
      const bool may_start =
          thread_.may_build() && has_room_for(reader.snapshot(), table.id, property);
      states.push_back({property, false, may_start ? building : failed, bytes});
    }
  }
  return states;
}

void Indexer::note_scan(const std::string& account, const Table& table, const Plan& plan,
                        const ScanCounts& counts, const IndexUse& use) {
  if (use.is_damaged) {
    return thread_.post(account, table, "damage", [](const Reader&, const Table& same) {
      return [id = same.id](Transaction& transaction) {
        for (const Serial layer : stack_of(transaction.snapshot(), id))
          drop_indexes(transaction.batch(), layer);
      };
    });
  }
  if (use.has_gap || (!use.properties.empty() &&
                      use.last_on_record + use_recorded_every < options_.wall_clock())) {
    thread_.post(
        account, table, "use of " + use.properties.front(),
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
void Indexer::charge_for_scan(const std::string& account, const Table& table, const Plan& plan,
                              const ScanCounts& counts) {
  const std::string topic =
      excerpt(fmt::format("{} {}", table.name, fmt::join(plan.residual.names(), " ")), 1000);
  const auto bytes = charges_.add(topic, counts.bytes_read);
  if (!bytes) return;
  thread_.post(account, table, topic,
               [this, account, topic, scans = CostlyScans{plan, counts.rows_read, *bytes}](
                   const Reader& now, const Table& same) {
                 Advice advice{missing_indexes(now, same)};
                 if (advice.properties.empty() && options_.indexes_automatically)
                   advice = advise(now, same, scans);
                 if (!advice.properties.empty() || advice.is_served) charges_.settle(topic);
                 return starting(now, account, same, std::move(advice.properties));
               });
}

// A merge clears them out, once passing over them has cost as much as that would.
void Indexer::charge_for_dead_entries(const std::string& account, const Table& table,
                                      const IndexUse& use) {
  for (const std::string& property : use.properties) {
    const std::string topic = fmt::format("dead entries of {} {}", table.name, property);
    const auto passed = charges_.add(topic, use.dead_entries);
    if (!passed) continue;
    thread_.post(
        account, table, topic,
        [this, topic, property, passed = *passed](const Reader& now,
                                                  const Table& same) -> IndexStep {
          for (const Serial layer : stack_of(now.snapshot(), same.id)) {
            const Indexes indexes = indexes_of(now.snapshot(), layer);
            const Index* index = find_index(indexes, property);
            if (index == nullptr || index->entries() > passed ||
                index->runs.size() + summary_of_tail(now.snapshot(), *index).has_removals < 2)
              continue;
            charges_.settle(topic);
            return prepare_clearing(layer, *index);
          }
          return nullptr;
        });
  }
}

IndexStep Indexer::starting(const Reader& reader, const std::string& account, const Table& table,
                            std::vector<std::string> properties) const {
  if (properties.empty() || !thread_.may_build()) return nullptr;
  const bool is_crowded =
      std::ranges::any_of(stack_of(reader.snapshot(), table.id), [&](Serial layer) {
        return indexes_of(reader.snapshot(), layer).size() + properties.size() >
               indexes_per_table_max;
      });
  KeptIndexes kept = is_crowded ? kept_indexes(reader.snapshot()) : KeptIndexes();
  return [account, name = table.name, properties = std::move(properties), kept = std::move(kept),
          time = options_.wall_clock()](Transaction& transaction) {
    const Table current = transaction.require_table(account, name);
    for (const std::string& property : properties) {
      const bool was_asked_for = has(current.indexes, property);
      start_index(transaction, current.id, property, time,
                  was_asked_for ? DateTime::max() : time - idle_before_replaced, kept);
    }
  };
}

}  // namespace lazulite
