#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/tree/block.h"
#include "storage/tree/key_tree.h"
#include "storage/tree/pieces.h"

namespace lazulite {

// Goes from block to block. Every member can throw Damage and NotCached.
class BlockFinder {
 public:
  explicit BlockFinder(const TreeReader& tree)
      : tree_(tree), walker_(tree.txn, lmdb::Db::entities, block_space) {}

  // To the block that covers `key`. In a salvage it may be a later one, or there may be none.
  bool find(std::string_view key);
  bool next();
  const Block& block() const { return *block_; }
  // The end of the block before, after `next`.
  std::string_view passed_key() const { return passed_key_; }

 private:
  bool seek_entry(std::string_view key);
  bool accept_entry(bool exists, std::string_view key);
  bool find_despite_damage(std::string key);
  std::optional<std::string> first_readable_after(const std::string& key);

  const TreeReader& tree_;
  KeyWalker walker_;
  std::optional<Block> block_;
  std::string passed_key_;
  std::string repaired_;
  ReadAhead read_ahead_;
};

// The view lasts as long as the tree and `buffer` do.
std::optional<std::string_view> find_in_blocks(const TreeReader& tree, std::string_view key,
                                               std::string& buffer);

// Reads keys in order. The moves say whether they reached one, and views last until the next move.
class BlockCursor {
 public:
  explicit BlockCursor(const TreeReader& tree) : tree_(tree), blocks_(tree) {}

  // To the first key from `begin` up to, but without, `end`, which must outlive the walk.
  bool seek(std::string_view begin, std::string_view end);
  bool next() { return ++row_ < rows_end_ ? load_key() : enter_next_block(); }

  std::string_view key() const { return {key_.data(), key_size_}; }
  std::string_view value() { return read_value(tree_, blocks_.block().value(row_), value_); }

  // Moves on over the rows of this block that are below `bound`, for as long as they are sound and
  // `passes(key_bytes, value)`. It stays on the last of them, and so builds only that one's key.
  template <typename Passes>
  void skim(std::optional<std::string_view> bound, const Passes& passes) {
    const Block block = blocks_.block();
    const bool is_bounded = bound && block.end().compare(*bound) > 0;
    const std::size_t end = is_bounded ? std::min(rows_end_, block.lower_bound(*bound)) : rows_end_;
    std::size_t row = row_ + 1;
    if (plain_end_ <= row) plain_end_ = end_of_plain_rows(block, row, end);
    for (const std::size_t last = std::min(end, plain_end_); row < last; ++row) {
      if (!passes(block.prefix().size() + block.suffix(row).size(), block.value(row).bytes)) break;
    }
    row_ = row - 1;
    load_key();
  }

 private:
  bool load_key() {
    const Block& block = blocks_.block();
    const auto suffix = block.suffix(row_);
    std::memcpy(key_.data() + block.prefix().size(), suffix.data(), suffix.size());
    key_size_ = block.prefix().size() + suffix.size();
    return true;
  }
  bool enter_block(std::string_view from);
  bool enter_next_block();

  const TreeReader& tree_;
  BlockFinder blocks_;
  std::string_view end_;
  std::size_t row_ = 0;
  std::size_t rows_end_ = 0;
  std::size_t plain_end_ = 0;  // of the rows after this one that have been verified
  bool is_last_block_ = true;
  std::string key_;  // has the block's prefix, and room for any suffix
  std::size_t key_size_ = 0;
  std::string value_;
};

}  // namespace lazulite
