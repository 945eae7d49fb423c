#include "storage/layers/catalog_rows.h"

#include <array>

#include "odata/model/limits.h"
#include "odata/model/text.h"
#include "storage/layers/fields.h"
#include "storage/tree/key_spaces.h"

namespace lazulite {
namespace {

struct Remembered {
  std::uint64_t stamp = 0;
  std::string key;
  std::optional<std::string> value;
};

}  // namespace

std::string catalog_key(Entry entry, std::string_view name) {
  std::string key;
  key.reserve(key_head_bytes + name.size() + limits::table_name_max);
  key.append(catalog_layer.bytes()).append(1, static_cast<char>(entry)).append(name);
  return key;
}

std::string table_key(std::string_view account, std::string_view name) {
  std::string key = catalog_key(Entry::table, account);
  // What is longer than any table's name is cut, and still matches nothing.
  (key += '\0') += to_lower(name.substr(0, limits::table_name_max + 1));
  return key;
}

// Each request looks up its account, its table and the table's layers, and they seldom change.
std::optional<std::string_view> find_in_catalog(const Snapshot& snapshot, const std::string& key) {
  thread_local std::array<Remembered, 128> cache;
  Remembered& entry = cache[std::hash<std::string>()(key) % cache.size()];
  if (entry.stamp != snapshot.catalog_stamp || entry.key != key) {
    std::string buffer;
    entry = {snapshot.catalog_stamp, key, std::optional<std::string>(snapshot.get(key, buffer))};
  }
  return entry.value;
}

void for_each_in_catalog(const Snapshot& snapshot, const std::string& prefix,
                         const std::string& start,
                         const std::function<bool(std::string_view, std::string_view)>& visit) {
  SnapshotCursor cursor(snapshot);
  // No name has this byte, and no id that many of it.
  for (bool found = cursor.seek(start, prefix + std::string(Serial::size, '\xFF'));
       found && visit(cursor.key().substr(key_head_bytes), cursor.value());)
    found = cursor.next();
}

std::string encode_table(const Table& table) {
  std::string value = pack_fields({table.id.bytes(), table.name, table.policies});
  std::string indexes;
  for (const std::string& property : table.indexes) append_field(indexes, property);
  if (!indexes.empty()) append_field(value, indexes);
  return value;
}

Table decode_table(std::string_view value) {
  Table table{TableId(take_field(value)), std::string(take_field(value)),
              std::string(take_field(value))};
  for (auto indexes = take_field(value); !indexes.empty();)
    table.indexes.emplace_back(take_field(indexes));
  return table;
}

std::string encode_branch(const Branch& branch) {
  return pack_fields({branch.parent, branch.owner, bytes_of(branch.created),
                      branch.expires ? bytes_of(*branch.expires) : ""});
}

Branch decode_branch(std::string_view account, std::string_view value) {
  Branch branch{std::string(account), std::string(take_field(value)),
                std::string(take_field(value)), decode_field<DateTime>(take_field(value))};
  if (const auto expires = take_field(value); !expires.empty())
    branch.expires = decode_field<DateTime>(expires);
  return branch;
}

std::string encode_layer(const Layer& layer) { return pack_fields({bytes_of(layer)}); }

Layer decode_layer(std::string_view value) { return decode_field<Layer>(take_field(value)); }

PartitionSize decode_partition_size(std::string_view value) {
  if (value.size() != sizeof(PartitionSize)) throw Damage("a partition's size is damaged");
  return load<PartitionSize>(value.data());
}

}  // namespace lazulite
