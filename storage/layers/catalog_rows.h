#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "storage/catalog.h"
#include "storage/engine/snapshot.h"

namespace lazulite {

// How the catalog's structs are stored. The decoders throw Damage.

// The letter after the catalog's id in a key.
enum class Entry : char {
  branch = 'b',
  too_deep = 'd',  // a stack that is to be made shorter
  foldable = 'f',  // a layer that may be the only one on its parent
  indexes = 'i',   // of a layer's rows
  layer = 'l',
  service = 's',
  table = 't',
};

std::string catalog_key(Entry entry, std::string_view name);
// With an empty name, the prefix of the account's tables.
std::string table_key(std::string_view account, std::string_view name);

// The view lasts until this thread's next call.
std::optional<std::string_view> find_in_catalog(const Snapshot& snapshot, const std::string& key);

// Calls `visit(name, value)` for the entries from `start` on whose keys begin with `prefix`, while
// it returns true.
void for_each_in_catalog(
    const Snapshot& snapshot, const std::string& prefix, const std::string& start,
    const std::function<bool(std::string_view name, std::string_view value)>& visit);

// A place in a stack. Its rows have an id of their own, so a fold need not find who holds it.
struct Layer {
  Serial rows;
  Serial parent;               // zero at the bottom
  std::uint64_t holders = 1;   // tables, and layers whose parent it is
  std::uint64_t children = 0;  // the ids of those layers, xored: with one holder, which it is
};

std::string encode_table(const Table& table);
Table decode_table(std::string_view value);
std::string encode_branch(const Branch& branch);
Branch decode_branch(std::string_view account, std::string_view value);
std::string encode_layer(const Layer& layer);
Layer decode_layer(std::string_view value);
PartitionSize decode_partition_size(std::string_view value);

}  // namespace lazulite
