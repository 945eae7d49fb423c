#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "odata/model/value.h"
#include "storage/serial.h"

namespace lazulite {

// All keys of the tree are in one chain of blocks, each of which is an LMDB value and says which
// range of keys it is for. A block that passes its checksum therefore proves both a row and the
// absence of one, whatever LMDB's own pages hold. docs/storage-format.md has the bytes.

// In `entities` and `pieces`, which a file that began in format 1 shares with that format's tables.
inline constexpr Serial block_space;
// The bound of the last block.
inline constexpr std::string_view after_all_keys = "\xFF";
inline constexpr std::size_t cache_line_bytes = 64;
inline constexpr std::size_t page_bytes = 4096;
// A page, less LMDB's header. Only long keys make a block larger.
inline constexpr std::size_t block_bytes = page_bytes - 16;

// A value as a block holds it.
struct StoredValue {
  std::string_view bytes;
  std::uint32_t checksum;
  bool is_in_pieces = false;  // `bytes` then say where they are
};

class Block {
 public:
  // A key in two parts.
  struct Bound {
    std::string_view start;
    std::string_view rest;

    int compare(std::string_view key) const {
      const int order = start.compare(key.substr(0, start.size()));
      return order != 0 ? order : rest.compare(key.substr(start.size()));
    }
    std::string text() const { return std::string(start).append(rest); }
  };

  struct Row {
    std::string_view key;
    StoredValue value;
  };

  // Nothing if its directory, which is all but the values, is damaged. It views `bytes`.
  static std::optional<Block> read(std::string_view bytes);
  // The same, after setting right one flipped bit of the directory.
  static std::optional<Block> repair(std::string& bytes);

  // The rows are in order, from `first` up to, but without, `end`.
  static void write(std::string& out, std::string_view first, std::string_view end,
                    std::span<const Row> rows);
  // How many of the leading rows go into one block: at least one. `end` follows the last row.
  static std::size_t rows_that_fit(std::string_view first, std::string_view end,
                                   std::span<const Row> rows);
  // The shortest key that is above `before` and not above `after`.
  static std::string_view separator(std::string_view before, std::string_view after);

  Bound first() const;
  Bound end() const;
  bool covers(std::string_view key) const {
    return first().compare(key) <= 0 && end().compare(key) > 0;
  }

  std::size_t size() const { return header_.rows; }
  // A row's key is the block's prefix and its own suffix.
  std::string_view prefix() const { return {names(), header_.prefix_bytes}; }
  std::string_view suffix(std::size_t row) const {
    return {bytes_ + (row == 0 ? keys_start_ : slot(row - 1).key_end), bytes_ + slot(row).key_end};
  }
  StoredValue value(std::size_t row) const {
    const Slot own = slot(row);
    const std::size_t start =
        row == 0 ? header_.directory_bytes : slot(row - 1).value_end & ~in_pieces;
    return {{bytes_ + start, bytes_ + (own.value_end & ~in_pieces)},
            own.checksum,
            (own.value_end & in_pieces) != 0};
  }
  bool has_key(std::size_t row, std::string_view key) const {
    return row < size() && Bound{prefix(), suffix(row)}.compare(key) == 0;
  }
  // The first row whose key is not below `key`.
  std::size_t lower_bound(std::string_view key) const;

 private:
  struct Header {
    std::uint64_t checksum;
    std::uint16_t directory_bytes;
    std::uint16_t rows;
    std::uint16_t prefix_bytes;
    std::uint16_t first_shared;  // with the prefix
    std::uint16_t first_rest;
    std::uint16_t end_shared;
    std::uint16_t end_rest;
    std::uint16_t flags;  // none yet
  };
  struct Slot {
    std::uint16_t key_end;
    std::uint16_t value_end;
    std::uint32_t checksum;
  };
  static constexpr unsigned in_pieces = 0x8000;

  Block(const char* bytes, const Header& header);
  static Header header_for(std::string_view first, std::string_view end, std::span<const Row> rows);

  Slot slot(std::size_t row) const {
    return load<Slot>(bytes_ + sizeof(Header) + row * sizeof(Slot));
  }
  const char* names() const { return bytes_ + sizeof(Header) + size() * sizeof(Slot); }

  const char* bytes_;
  Header header_;
  std::size_t keys_start_;
};

}  // namespace lazulite
