#include "storage/layers/entity_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "odata/model/sort_key.h"
#include "odata/model/text.h"
#include "storage/layers/layer_writer.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

std::string describe(const Entity& entity) {
  return fmt::format("PartitionKey '{}', RowKey '{}'", excerpt(entity.partition_key),
                     excerpt(entity.row_key));
}

std::optional<ApiError> check_precondition(const Write& write,
                                           const std::optional<EntityView>& old) {
  if (write.kind == Write::Kind::insert) {
    if (!old) return std::nullopt;
    return ApiError(errors::entity_exists, describe(write.entity) + " exists");
  }
  if (!old) {
    if (write.is_upsert()) return std::nullopt;
    return ApiError(errors::resource_not_found, describe(write.entity) + " does not exist");
  }
  const auto& [kind, version] = write.precondition;
  const bool foreign = kind == Precondition::Kind::foreign;
  if (!foreign && (kind != Precondition::Kind::version || version == old->timestamp))
    return std::nullopt;
  return ApiError(foreign ? errors::foreign_etag : errors::stale_etag,
                  "the entity's ETag is now " + format_etag(old->timestamp));
}

// Gives the properties that the write leaves, unless they are its own. Throws ApiError.
Stored outcome_of(const Write& write, const std::optional<EntityView>& old) {
  if (write.kind == Write::Kind::insert || write.kind == Write::Kind::remove) return {};
  const bool merges = old && write.kind == Write::Kind::merge;
  return {.properties = merge_properties(merges ? old->properties : PropertiesView(),
                                         PropertiesView(write.entity.properties))};
}

// A tombstone is needed only where a lower layer has the key. That counts a tombstone there too, as
// the folder may be about to take that layer out of this stack.
void remove(const Snapshot& snapshot, const Stack& stack, LayerWriter& top, std::string_view key) {
  std::string buffer;
  if (find_in_stack(snapshot, layers_of(stack).subspan(1), key, buffer)) return top.put(key, "");
  top.erase(key);
}

void grow_partition(const Snapshot& snapshot, const Stack& stack, LayerWriter& top,
                    std::string_view partition_key, PartitionSize growth) {
  if (growth.rows == 0 && growth.billed_bytes == 0) return;
  const std::string key = key_in(partition_space, partition_key);
  PartitionSize size = size_of_partition(snapshot, stack, partition_key);
  size.rows += growth.rows;
  size.billed_bytes += growth.billed_bytes;
  if (size.rows == 0) return remove(snapshot, stack, top, key);
  top.put(key, bytes_of(size));
}

}  // namespace

EntityChanges::EntityChanges(std::span<const Write> writes) : writes_(writes) {
  steps_.reserve(writes.size());
  for (const Write& write : writes)
    steps_.push_back(
        {key_in(row_space, sort_key(write.entity.partition_key, write.entity.row_key))});
}

std::optional<std::size_t> EntityChanges::first_repeat() const {
  if (std::ranges::adjacent_find(steps_, std::greater_equal{}, &Step::key) == steps_.end())
    return std::nullopt;
  std::unordered_set<std::string_view> seen(steps_.size());
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    if (!seen.insert(steps_[index].key).second) return index;
  }
  return std::nullopt;
}

std::optional<EntityFailure> EntityChanges::check(const Snapshot& snapshot, const Stack& stack,
                                                  CheckEntity check_merged) {
  if (const auto index = first_repeat())
    return EntityFailure{*index, ApiError(errors::duplicate_row,
                                          describe(writes_[*index].entity) + " appears twice")};

  std::optional<Probe> probe;
  if (steps_.size() > 1)
    probe.emplace(snapshot, layers_of(stack),
                  std::ranges::max_element(steps_, {}, &Step::key)->key);
  std::string buffer;
  const auto find = [&](std::string_view key) {
    if (!probe) return find_in_stack(snapshot, layers_of(stack), key, buffer).value_or("");
    return probe->find(key) ? probe->found().value() : "";
  };

  RecordReader records;
  for (std::size_t index = 0; index < writes_.size(); ++index) {
    const Write& write = writes_[index];
    Step& step = steps_[index];
    std::optional<EntityView> old;
    if (const auto record = find(step.key); !record.empty()) {
      old = records.read(std::string_view(step.key).substr(1), record);
      step.created = RecordReader::created(record);
      step.growth = {-1, -static_cast<std::int64_t>(billed_bytes(*old))};
    }
    if (auto error = check_precondition(write, old))
      return EntityFailure{index, std::move(*error), EntityFailure::Stage::row};
    if (write.kind == Write::Kind::remove) continue;
    // Azure counts a merge's properties with the request, and their sizes at the row.
    auto stage = EntityFailure::Stage::request;
    try {
      step.stored = outcome_of(write, old);
      stage = EntityFailure::Stage::row;
      if (old && write.kind == Write::Kind::merge) check_merged(step.stored.view(write));
    } catch (const ApiError& error) {
      return EntityFailure{index, error, stage};
    }
    step.growth.rows += 1;
    step.growth.billed_bytes += static_cast<std::int64_t>(billed_bytes(step.stored.view(write)));
  }
  return std::nullopt;
}

std::vector<Stored> EntityChanges::apply(Batch& batch, LayerGraph& graph, const Stack& stack,
                                         Sequence& sequence) && {
  std::vector<Stored> stored;
  stored.reserve(writes_.size());
  LayerWriter top(batch, graph, stack.front());
  std::string record;
  PartitionSize growth;
  for (std::size_t index = 0; index < writes_.size(); ++index) {
    const Write& write = writes_[index];
    Step& step = steps_[index];
    if (write.kind == Write::Kind::remove) {
      remove(batch.snapshot(), stack, top, step.key);
    } else {
      step.stored.timestamp = sequence.next();
      write_record(record, step.stored.view(write), step.created.value_or(step.stored.timestamp));
      top.put(step.key, record, !step.created);
    }
    stored.push_back(std::move(step.stored));

    growth.rows += step.growth.rows;
    growth.billed_bytes += step.growth.billed_bytes;
    if (index + 1 == writes_.size() ||
        writes_[index + 1].entity.partition_key != write.entity.partition_key)
      grow_partition(batch.snapshot(), stack, top, write.entity.partition_key,
                     std::exchange(growth, {}));
  }
  top.finish();
  return stored;
}

}  // namespace lazulite
