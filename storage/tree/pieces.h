#pragma once

#include <string>
#include <string_view>

#include "storage/tree/block.h"
#include "storage/tree/tree_reader.h"

namespace lazulite {

// A value that is too large for a block is kept in pieces of a page each: after a big delete, LMDB
// takes many milliseconds to find contiguous pages.

inline constexpr std::size_t whole_value_bytes_max = block_bytes - 160;

// Returns what the block holds in its place.
std::string store_pieces(const lmdb::Txn& txn, std::string_view value, std::uint64_t& last_serial);
// The start of the keys of a value's pieces. Empty if what the block holds is damaged.
std::string pieces_prefix(const StoredValue& value);

// Of the value itself.
std::size_t size_of_value(const StoredValue& value);

// These take such a prefix, also of format 1. Erasing returns how many pieces there were.
void append_pieces(std::string& out, const TreeReader& tree, std::string_view prefix);
std::size_t erase_pieces(const lmdb::Txn& txn, std::string_view prefix);

std::uint32_t value_checksum(std::string_view bytes);

// The value itself, in the block or else in `buffer`. Throws Damage.
std::string_view read_value(const TreeReader& tree, const StoredValue& value, std::string& buffer);

// The first of these rows whose value is damaged or in pieces, or else `end`.
std::size_t end_of_plain_rows(const Block& block, std::size_t row, std::size_t end);
[[noreturn]] void throw_damaged_row();

}  // namespace lazulite
