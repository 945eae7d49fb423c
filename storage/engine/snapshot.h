#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "storage/engine/memtable.h"
#include "storage/tree/block_cursor.h"
#include "storage/tree/format_1_rows.h"

namespace lazulite {

// All keys as of one commit: the memtables over the tree. For one thread at a time. Reading can
// throw Damage, and NotCached if the tree may not wait.
struct Snapshot {
  // The newer first. Either may be null.
  using Memtables = std::array<std::shared_ptr<const Memtable>, 2>;

  Memtables memtables;
  Memtable::Commit commit;
  // Equal in two snapshots only if their catalogs are.
  std::uint64_t catalog_stamp;
  TreeReader tree;

  // The view lasts as long as this and `buffer` do.
  std::optional<std::string_view> get(std::string_view key, std::string& buffer) const;

  // Of the keys with this prefix, roughly, and counting no further than `enough`. It reads only
  // a few of their blocks.
  std::size_t estimate_bytes(std::string_view prefix, std::size_t enough) const;
};

// Reads keys in order. The moves say whether they reached one, and views last until the next move.
class SnapshotCursor {
 public:
  explicit SnapshotCursor(const Snapshot& snapshot) : snapshot_(snapshot), blocks_(snapshot.tree) {}
  SnapshotCursor(const SnapshotCursor&) = delete;

  // To the first key from `begin` up to, but without, `end`.
  bool seek(std::string_view begin, std::string end);
  bool next() {
    // A scan of a table at rest stays on this path.
    if (is_blocks_alone_) return blocks_.next();
    step();
    return settle();
  }

  std::string_view key() const { return change_ != nullptr ? changed_key_ : tree_key(); }
  std::string_view value() { return is_blocks_alone_ ? blocks_.value() : other_value(); }

  // As BlockCursor's, and only up to the next key in a memtable.
  template <typename Passes>
  void skim(std::optional<std::string_view> bound, const Passes& passes) {
    if (change_ != nullptr || format_1_) return;
    for (const Memtable::Node* node : nodes_) {
      if (node != nullptr && (!bound || node->key() < *bound)) bound = node->key();
    }
    blocks_.skim(bound, passes);
  }

 private:
  std::string_view tree_key() const { return format_1_ ? format_1_->key() : blocks_.key(); }
  std::string_view other_value();
  const Memtable::Node* visible_from(const Memtable::Node* node) const;
  void step();
  bool settle();

  const Snapshot& snapshot_;
  std::string end_;
  BlockCursor blocks_;
  std::unique_ptr<Format1Cursor> format_1_;  // in place of the blocks
  bool is_in_tree_ = false;
  std::array<const Memtable::Node*, 2> nodes_{};
  bool is_blocks_alone_ = false;

  // Where the current key is in a memtable.
  const Memtable::Version* change_ = nullptr;
  std::string_view changed_key_;
};

}  // namespace lazulite
