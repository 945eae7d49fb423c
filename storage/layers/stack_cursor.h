#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/engine/snapshot.h"
#include "storage/tree/key_spaces.h"

namespace lazulite {

// Reads a stack of layers as one. Keys are here without a layer's id, and so start with their
// space. An empty value is a tombstone: it hides the key in the layers below.

inline std::string layer_key(Serial layer, std::string_view key) {
  std::string joined;
  joined.reserve(Serial::size + key.size());
  joined.append(layer.bytes()).append(key);
  return joined;
}

inline std::string key_in(char space, std::string_view name) {
  std::string key(1, space);
  key += name;
  return key;
}

// The uppermost value or tombstone. The view lasts as long as the snapshot and `buffer` do.
std::optional<std::string_view> find_in_stack(const Snapshot& snapshot,
                                              std::span<const Serial> layers, std::string_view key,
                                              std::string& buffer);

// Reads keys in order, those of tombstones too. The moves say whether they reached one, and views
// last until the next move.
class StackCursor {
 public:
  StackCursor(const Snapshot& snapshot, std::span<const Serial> layers);

  // To the first key from `begin` up to, but without, `end`.
  bool seek(std::string_view begin, std::string_view end = after_all_keys);
  bool next() {
    if (runner_up_ == nullptr) return current_->cursor.next();
    // The rows of a large layer mostly come in long runs between those of the others.
    if (is_tied_) return leave_tie();
    current_->is_on_key = current_->cursor.next();
    return (current_->is_on_key && key() < runner_up_->key()) || settle();
  }

  std::string_view key() const { return current_->key(); }
  std::string_view value() { return current_->cursor.value(); }
  // As BlockCursor's, and only up to the next key of another layer.
  template <typename Passes>
  void skim(const Passes& passes) {
    if (runner_up_ == nullptr) return current_->cursor.skim(std::nullopt, passes);
    if (is_tied_) return;
    bound_.assign(current_->layer.bytes()).append(runner_up_->key());
    current_->cursor.skim(bound_, passes);
  }

  // Of the layer that has the key, from 0 at the top.
  std::size_t depth() const { return current_->depth; }

 private:
  struct Source {
    Source(const Snapshot& snapshot, Serial layer, std::size_t depth)
        : layer(layer), depth(depth), cursor(snapshot) {}
    std::string_view key() const {
      const auto whole = cursor.key();
      return {whole.data() + Serial::size, whole.size() - Serial::size};
    }

    Serial layer;
    std::size_t depth;
    SnapshotCursor cursor;
    bool is_on_key = false;
  };

  bool leave_tie();
  bool settle();

  std::vector<std::unique_ptr<Source>> sources_;
  Source* current_ = nullptr;
  const Source* runner_up_ = nullptr;  // of the others, that with the least key
  bool is_tied_ = false;
  std::string bound_;
};

// Looks up many keys, at next to no cost for each that lies between the last one and what follows
// it in the layers, as those of a batch of new rows do. The snapshot must not change meanwhile.
class Probe {
 public:
  // No key is above `last`.
  Probe(const Snapshot& snapshot, std::span<const Serial> layers, std::string_view last)
      : cursor_(snapshot, layers), end_(std::string(last) + '\0') {}

  // Whether there is a value or a tombstone, which `found` then has.
  bool find(std::string_view key);
  StackCursor& found() { return cursor_; }

 private:
  StackCursor cursor_;
  const std::string end_;
  std::optional<std::string> sought_;
  bool is_on_key_ = false;
};

}  // namespace lazulite
