#pragma once

#include <string_view>

#include "storage/serial.h"

namespace lazulite {

// Every key of the tree starts with the id of a layer, and then a letter that says what it is.
inline constexpr char summary_space = 'h';  // alone: what a run or a tail of an index holds
inline constexpr char entry_space =
    'i';  // an entry of an index: its mark, or the page that it ends
inline constexpr char partition_space = 'p';  // a PartitionKey: its size
inline constexpr char row_space = 'r';        // a sort key: a record
inline constexpr std::size_t key_head_bytes = Serial::size + 1;

// The layer with this id holds the catalog.
inline constexpr Serial catalog_layer;
inline bool is_in_catalog(std::string_view key) { return key.starts_with(catalog_layer.bytes()); }

}  // namespace lazulite
