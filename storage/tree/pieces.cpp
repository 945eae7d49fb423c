#include "storage/tree/pieces.h"

#include <boost/endian/conversion.hpp>

#include "storage/tree/checksum.h"

namespace lazulite {
namespace {

struct Reference {
  Serial serial;
  std::uint64_t size;
  std::uint64_t checksum;
};

std::string prefix_of(Serial serial) {
  return std::string(block_space.bytes()).append(serial.bytes());
}

}  // namespace

std::string store_pieces(const lmdb::Txn& txn, std::string_view value, std::uint64_t& last_serial) {
  const Reference reference{Serial(++last_serial), value.size(), checksum(value)};
  lmdb::Cursor pieces(txn, lmdb::Db::pieces);
  for (std::uint16_t index = 0; !value.empty(); ++index) {
    const auto piece = value.substr(0, block_bytes);
    pieces.put(prefix_of(reference.serial).append(bytes_of(boost::endian::native_to_big(index))),
               piece);
    value.remove_prefix(piece.size());
  }
  return std::string(bytes_of(reference));
}

std::string pieces_prefix(const StoredValue& value) {
  return value_checksum(value.bytes) == value.checksum ? prefix_of(Serial(value.bytes)) : "";
}

std::size_t size_of_value(const StoredValue& value) {
  return value.is_in_pieces && value_checksum(value.bytes) == value.checksum
             ? load<Reference>(value.bytes.data()).size
             : value.bytes.size();
}

void append_pieces(std::string& out, const TreeReader& tree, std::string_view prefix) {
  std::size_t count = 0;
  ReadAhead read_ahead;
  lmdb::for_each(tree.txn, lmdb::Db::pieces, prefix, prefix,
                 [&](std::string_view, std::string_view piece) {
                   if (piece.size() > block_bytes) throw_damaged_row();
                   tree.require_at_hand(piece.data());
                   if (++count > 2) read_ahead.before(piece.data());
                   if (!platform::run_guarded([&] { out += piece; })) throw_damaged_row();
                   return true;
                 });
}

std::size_t erase_pieces(const lmdb::Txn& txn, std::string_view prefix) {
  std::size_t count = 0;
  ReadAhead read_ahead;
  lmdb::Cursor pieces(txn, lmdb::Db::pieces);
  for (; pieces.seek(prefix) && pieces.key().starts_with(prefix); ++count) {
    read_ahead.before(pieces.value().data());  // LMDB reads a page before it frees it
    pieces.erase();
  }
  return count;
}

std::uint32_t value_checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(checksum(bytes));
}

std::string_view read_value(const TreeReader& tree, const StoredValue& value, std::string& buffer) {
  if (value_checksum(value.bytes) != value.checksum) throw_damaged_row();
  if (!value.is_in_pieces) return value.bytes;
  const auto reference = load<Reference>(value.bytes.data());
  buffer.clear();
  buffer.reserve(reference.size);
  append_pieces(buffer, tree, prefix_of(reference.serial));
  if (checksum(buffer) != reference.checksum) throw_damaged_row();
  return buffer;
}

// In one loop, the checksums of neighbouring rows overlap in the processor.
[[gnu::flatten]] std::size_t end_of_plain_rows(const Block& block, std::size_t row,
                                               std::size_t end) {
  for (; row < end; ++row) {
    const StoredValue value = block.value(row);
    // The next block is mostly the next page, where the processor's own prefetching does not go.
    for (std::size_t at = 0; at < value.bytes.size(); at += cache_line_bytes)
      __builtin_prefetch(value.bytes.data() + at + page_bytes);
    if (value.is_in_pieces || value_checksum(value.bytes) != value.checksum) break;
  }
  return row;
}

void throw_damaged_row() { throw Damage("a stored row is damaged"); }

}  // namespace lazulite
