#include "storage/tree/block_cursor.h"

#include <algorithm>

namespace lazulite {
namespace {

// A filter reads a little from all over a block. Asking for all of it at once lets those cache
// misses overlap.
void prefetch(std::string_view bytes) {
  for (std::size_t at = 0; at < std::min(bytes.size(), block_bytes); at += cache_line_bytes)
    __builtin_prefetch(bytes.data() + at);
}

}  // namespace

// A block is filed under its end.
bool BlockFinder::seek_entry(std::string_view key) {
  return walker_.seek(key) && (walker_.key() != key || walker_.next());
}

bool BlockFinder::accept_entry(bool exists, std::string_view key) {
  block_.reset();
  if (exists) {
    tree_.require_at_hand(walker_.value().data());
    block_ = Block::read(walker_.value());
  }
  if (block_ && block_->covers(key)) return true;
  block_.reset();
  throw Damage("a block of stored rows is damaged or missing");
}

bool BlockFinder::find(std::string_view key) {
  if (block_ && block_->covers(key)) return true;
  if (tree_.lost != nullptr) return find_despite_damage(std::string(key));
  block_.reset();
  return accept_entry(seek_entry(key), key);
}

bool BlockFinder::next() {
  const auto [start, rest] = block().end();
  const std::string& key = passed_key_.assign(start).append(rest);
  if (key == after_all_keys) return false;
  if (tree_.lost != nullptr) return find_despite_damage(key);
  block_.reset();
  const bool exists = walker_.next();
  if (exists) {
    tree_.require_at_hand(walker_.value().data());
    read_ahead_.before(walker_.value().data());
    prefetch(walker_.value());
  }
  return accept_entry(exists, key);
}

// Takes the first block after `key` that can be read, by its own word for its keys.
bool BlockFinder::find_despite_damage(std::string key) {
  std::optional<std::string> from = key;
  for (block_.reset(); from && !block_;) {
    try {
      // A damaged key of LMDB's can hide a sound block from the search, but not from a walk.
      for (bool exists = walker_.seek(*from); exists && !block_;
           exists = block_ || walker_.next()) {
        from = std::max(*from, std::string(walker_.key()));
        read_ahead_.before(walker_.value().data());
        block_ = Block::read(walker_.value());
        if (!block_ &&
            platform::run_guarded([&] { repaired_ = walker_.value().substr(0, 8 * block_bytes); }))
          block_ = Block::repair(repaired_);
        if (block_ && block_->end().compare(key) <= 0) block_.reset();
      }
      from.reset();
    } catch (const Damage&) {
      from = first_readable_after(*from);
    }
  }
  if (!block_ || !block_->covers(key))
    tree_.lost->push_back({key, block_ ? block_->first().text() : std::string(after_all_keys)});
  return block_.has_value();
}

// Gets past a garbled page: ever larger steps find a block beyond it, whose chain leads back.
std::optional<std::string> BlockFinder::first_readable_after(const std::string& key) {
  const auto block_at = [&](const std::string& probe) -> std::optional<Block> {
    try {
      return walker_.seek(probe) ? Block::read(walker_.value()) : std::nullopt;
    } catch (const Damage&) {
      return std::nullopt;
    }
  };
  for (std::string probe = key + '\0'; !probe.empty();) {
    auto block = block_at(probe);
    if (block && block->end().compare(key) > 0) {
      for (std::string first; (first = block->first().text()) > key;) {
        block = block_at(first);
        if (!block || block->end().compare(first) != 0) break;
        probe = first;
      }
      return probe;
    }
    while (!probe.empty() && probe.back() == '\xFF') probe.pop_back();
    if (!probe.empty()) ++probe.back();
  }
  return std::nullopt;
}

std::optional<std::string_view> find_in_blocks(const TreeReader& tree, std::string_view key,
                                               std::string& buffer) {
  if (!tree.has_blocks) return std::nullopt;
  BlockFinder finder(tree);
  if (!finder.find(key)) return std::nullopt;
  const Block& block = finder.block();
  const std::size_t row = block.lower_bound(key);
  if (!block.has_key(row, key)) return std::nullopt;
  const auto value = read_value(tree, block.value(row), buffer);
  // A repaired block ends with its finder.
  return tree.lost == nullptr ? value : std::string_view(buffer = std::string(value));
}

bool BlockCursor::seek(std::string_view begin, std::string_view end) {
  end_ = end;
  is_last_block_ = true;
  row_ = rows_end_ = 0;
  if (!tree_.has_blocks || begin >= end || !blocks_.find(begin)) return false;
  return enter_block(begin) || enter_next_block();
}

bool BlockCursor::enter_block(std::string_view from) {
  const Block& block = blocks_.block();
  is_last_block_ = block.end().compare(end_) >= 0;
  row_ = block.size() > 0 && Block::Bound{block.prefix(), block.suffix(0)}.compare(from) >= 0
             ? 0
             : block.lower_bound(from);
  plain_end_ = 0;
  rows_end_ = is_last_block_ ? block.lower_bound(end_) : block.size();
  if (row_ >= rows_end_) return false;
  const std::size_t all_suffixes = block.suffix(rows_end_ - 1).end() - block.suffix(row_).begin();
  key_.resize(std::max(key_.size(), block.prefix().size() + all_suffixes));
  block.prefix().copy(key_.data(), block.prefix().size());
  return load_key();
}

bool BlockCursor::enter_next_block() {
  while (!is_last_block_) {
    is_last_block_ = true;
    if (blocks_.next() && enter_block(blocks_.passed_key())) return true;
  }
  return false;
}

}  // namespace lazulite
