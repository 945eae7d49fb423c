#include "storage/index/index.h"

#include "storage/engine/batch.h"
#include "storage/layers/catalog_rows.h"
#include "storage/layers/fields.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {

std::uint64_t Index::entries() const {
  std::uint64_t entries = 0;
  for (const Run& run : runs) entries += run.entries;
  return entries;
}

std::uint64_t Index::bytes() const {
  std::uint64_t bytes = 0;
  for (const Run& run : runs) bytes += run.bytes;
  return bytes;
}

std::vector<Serial> Index::parts() const {
  std::vector<Serial> parts{tail};
  Serial unfinished;
  for (const Run& run : runs) {
    parts.push_back(run.id);
    if (run.merging_into && run.merging_into != unfinished)
      parts.push_back(unfinished = run.merging_into);
  }
  return parts;
}

Indexes decode_indexes(std::string_view value) {
  Indexes indexes;
  while (!value.empty()) {
    auto fields = take_field(value);
    Index& index = indexes.emplace_back(
        Index{std::string(take_field(fields)), Serial(take_field(fields)),
              Serial(take_field(fields)), decode_field<DateTime>(take_field(fields))});
    auto runs = take_field(fields);
    index.runs.reserve(runs.size() / sizeof(Run));
    for (; !runs.empty(); runs.remove_prefix(sizeof(Run)))
      index.runs.push_back(decode_field<Run>(runs.substr(0, sizeof(Run))));
    if (const auto unbuilt = take_field(fields); !unbuilt.empty())
      index.unbuilt_from = unbuilt.substr(1);
  }
  return indexes;
}

Indexes indexes_of(const Snapshot& snapshot, Serial layer) {
  return decode_indexes(
      find_in_catalog(snapshot, catalog_key(Entry::indexes, layer.bytes())).value_or(""));
}

const Index* find_index(const Indexes& indexes, std::string_view property) {
  const auto found = std::ranges::find(indexes, property, &Index::property);
  return found == indexes.end() ? nullptr : &*found;
}

std::string summary_key(Serial part) { return layer_key(part, {&summary_space, 1}); }

TailSummary summary_of_tail(const Snapshot& snapshot, const Index& index) {
  std::string buffer;
  return decode_field<TailSummary>(snapshot.get(summary_key(index.tail), buffer).value_or(""));
}

void put_indexes(Batch& batch, Serial layer, const Indexes& indexes) {
  const std::string key = catalog_key(Entry::indexes, layer.bytes());
  if (indexes.empty()) return batch.erase(key);
  std::string value;
  for (const Index& index : indexes) {
    std::string runs;
    for (const Run& run : index.runs) runs += bytes_of(run);
    append_field(
        value,
        pack_fields({index.property, index.id.bytes(), index.tail.bytes(), bytes_of(index.used),
                     runs, index.unbuilt_from ? key_in(row_space, *index.unbuilt_from) : ""}));
  }
  batch.put(key, value);
}

void drop_indexes(Batch& batch, Serial layer, std::optional<std::string_view> property) {
  Indexes indexes = indexes_of(batch.snapshot(), layer);
  const auto dropped = std::erase_if(indexes, [&](const Index& index) {
    if (property && index.property != *property) return false;
    for (const Serial part : index.parts()) batch.drop_layer(part);
    return true;
  });
  if (dropped > 0) put_indexes(batch, layer, indexes);
}

}  // namespace lazulite
