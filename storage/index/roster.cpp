#include "storage/index/roster.h"

#include <fmt/format.h>

#include "odata/model/text.h"
#include "storage/engine/batch.h"
#include "storage/index/tail_writer.h"
#include "storage/layers/catalog_rows.h"
#include "storage/layers/layer_graph.h"

namespace lazulite {
namespace {

const Index* idlest_of(const Indexes& indexes, Serial layer, DateTime idle_since,
                       const KeptIndexes& kept) {
  const Index* idlest = nullptr;
  for (const Index& index : indexes) {
    if (index.used < (idlest != nullptr ? idlest->used : idle_since) &&
        !kept.contains({layer, index.property}))
      idlest = &index;
  }
  return idlest;
}

void make_room(Batch& batch, Serial layer, DateTime idle_since, const KeptIndexes& kept) {
  const Indexes indexes = indexes_of(batch.snapshot(), layer);
  if (indexes.size() < indexes_per_table_max) return;
  const Index* idlest = idlest_of(indexes, layer, idle_since, kept);
  if (idlest == nullptr) {
    throw ApiError(errors::invalid_input,
                   fmt::format("a table has at most {} indexes, with those that its forks and "
                               "snapshots have asked for; drop one first",
                               indexes_per_table_max));
  }
  drop_indexes(batch, layer, idlest->property);
}

}  // namespace

void for_each_index(const Snapshot& snapshot,
                    const std::function<void(Serial layer, const Index&)>& visit) {
  const std::string prefix = catalog_key(Entry::indexes, "");
  for_each_in_catalog(snapshot, prefix, prefix, [&](std::string_view id, std::string_view value) {
    for (const Index& index : decode_indexes(value)) visit(Serial(id), index);
    return true;
  });
}

KeptIndexes kept_indexes(const Snapshot& snapshot, const Askers& counts) {
  KeptIndexes kept;
  const std::string prefix = catalog_key(Entry::table, "");
  for_each_in_catalog(snapshot, prefix, prefix, [&](std::string_view name, std::string_view value) {
    const Table table = decode_table(value);
    if (counts && !counts(take_until(name, '\0'))) return true;
    for (const std::string& property : table.indexes) {
      for (const Serial layer : stack_of(snapshot, table.id)) kept.emplace(layer, property);
    }
    return true;
  });
  return kept;
}

std::vector<Serial> layers_lacking(const Snapshot& snapshot, TableId table,
                                   std::string_view property) {
  std::vector<Serial> lacking;
  for (const Serial layer : stack_of(snapshot, table)) {
    // The rows of format 1 are on their way to the layer above, and join its indexes there.
    if (!is_of_format_1(layer.bytes()) &&
        find_index(indexes_of(snapshot, layer), property) == nullptr)
      lacking.push_back(layer);
  }
  return lacking;
}

bool has_room_for(const Snapshot& snapshot, TableId table, std::string_view property) {
  return std::ranges::all_of(layers_lacking(snapshot, table, property), [&](Serial layer) {
    const Indexes indexes = indexes_of(snapshot, layer);
    return indexes.size() < indexes_per_table_max ||
           idlest_of(indexes, layer, DateTime::max(), kept_indexes(snapshot)) != nullptr;
  });
}

void start_index(Transaction& transaction, TableId table, const std::string& property,
                 DateTime time, DateTime idle_since, const KeptIndexes& kept) {
  Batch& batch = transaction.batch();
  for (const Serial layer : layers_lacking(batch.snapshot(), table, property)) {
    make_room(batch, layer, idle_since, kept);
    Indexes indexes = indexes_of(batch.snapshot(), layer);
    indexes.push_back(new_index(batch, transaction.layers(), property, time));
    indexes.back().unbuilt_from = "";
    put_indexes(batch, layer, indexes);
    transaction.layers().note_index_work();
  }
  for (const Serial layer : stack_of(batch.snapshot(), table)) {
    Indexes indexes = indexes_of(batch.snapshot(), layer);
    const auto index = std::ranges::find(indexes, property, &Index::property);
    if (index != indexes.end() && std::exchange(index->used, time) != time)
      put_indexes(batch, layer, indexes);
  }
}

}  // namespace lazulite
