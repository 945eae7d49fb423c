#include "server/control/insights/tally.h"

#include "server/control/insights/query_shape.h"
#include "server/table/call.h"
#include "server/table/outcome.h"

namespace lazulite {
namespace {

using namespace operations;

// Longer keys that start alike count as one partition.
constexpr std::size_t partition_key_bytes_max = 256;

Activity activity_of(const Operation& operation) {
  if (operation.as<GetEntity>()) return Activity::point;
  if (const auto* query = operation.as<QueryEntities>()) return activity_of(query->plan_class);
  return operation.as<WriteEntities>() || operation.as<RefuseBatch>() ? Activity::write
                                                                      : Activity::other;
}

}  // namespace

void Tally::add(const Call& call, const Outcome& outcome, std::chrono::nanoseconds time) {
  Traffic& traffic = traffic_for(call, activity_of(call.operation));
  const std::size_t rows_spared = outcome.azure_rows_read - outcome.rows_read;
  traffic.totals.add({1, outcome.is_failure() ? 1U : 0U, outcome.rows_read, outcome.azure_rows_read,
                      rows_spared / page_rows_read_max, outcome.rows_returned, time, time});
  if (!outcome.indexes.empty()) traffic.indexes = outcome.indexes;
  if (outcome.warning) traffic.warning = outcome.warning;
  add_heat(call, outcome.azure_rows_read);
}

Traffic& Tally::traffic_for(const Call& call, Activity activity) {
  const Operation& operation = call.operation;
  const std::string& account = call.account();
  const auto* query = operation.as<QueryEntities>();
  const std::string filter_shape = query ? query_shape(query->options.filter) : "";
  const std::string_view shape = operation.as<GetEntity>() ? address_shape : filter_shape;
  const std::string_view table = is_read(activity) ? operation.table : std::string_view();
  if (last_ != nullptr && last_->traffic.activity == activity && last_->traffic.shape == shape &&
      last_->traffic.table == table && last_->account == account) {
    return last_->traffic;
  }

  key_.assign(1, static_cast<char>(activity)).append(account).append("/").append(table);
  const auto [entry, is_new] = entries_.try_emplace(key_.append("/").append(shape));
  last_ = &entry->second;
  if (is_new) {
    *last_ = {account,
              call.target.address.owner->name,
              {std::string(table), activity, std::string(shape),
               query ? advice_for(query->options.filter, query->plan_class) : ""}};
  }
  return last_->traffic;
}

void Tally::add_heat(const Call& call, std::size_t rows_read) {
  const Operation& operation = call.operation;
  const auto partition = operation.partition();
  if (!partition) return;
  key_.assign(call.account()) += '/';
  key_.append(operation.table) += '/';
  if (partition->size() <= partition_key_bytes_max) {
    key_ += *partition;
  } else {
    key_ += excerpt(*partition, partition_key_bytes_max);
  }
  const auto entities = std::max({rows_read, operation.write_count(), std::size_t{1}});
  partitions_.add(key_, static_cast<std::uint32_t>(entities));
}

void Tally::drain(const TakeEntry& take_entry, const TakeHeat& take_heat) {
  for (const auto& [key, entry] : entries_) take_entry(entry);
  entries_.clear();
  last_ = nullptr;
  partitions_.drain([&](std::string_view key, std::uint64_t entities) {
    const auto account = take_until(key, '/');
    const auto table = take_until(key, '/');
    take_heat(account, table, key, entities);
  });
}

}  // namespace lazulite
