#pragma once

#include <memory>
#include <span>

#include "storage/index/index.h"
#include "storage/index/page.h"

namespace lazulite {

// Reads the entries of a tail or of one run, in order. The moves say whether they reached one, and
// views last until the next move.
class PartCursor {
 public:
  enum class Kind { tail, run };
  PartCursor(const Snapshot& snapshot, Serial id, Kind kind)
      : snapshot_(snapshot), id_(id), kind_(kind), cursor_(snapshot) {}

  bool seek(std::string_view from);
  bool next() {
    if (kind_ == Kind::run && ++place_ < page_.size()) return load_entry();
    return cursor_.next() && enter("");
  }

  std::string_view entry() const { return entry_; }
  Mark mark() const { return mark_; }

  // In a run, from two seeks. A tail's are walked, up to `enough`.
  EntryCount count(const KeyRange& entries, std::size_t enough);

 private:
  bool enter(std::string_view from);
  bool load_entry() {
    const auto suffix = page_.suffix(place_);
    const std::size_t start = page_.prefix().size();
    suffix.copy(buffer_.data() + start, suffix.size());
    entry_ = {buffer_.data(), start + suffix.size()};
    mark_ = page_.mark(place_);
    return true;
  }
  EntryCount count_before(std::string_view entry);

  const Snapshot& snapshot_;
  const Serial id_;
  const Kind kind_;
  SnapshotCursor cursor_;
  Page page_;
  std::size_t place_ = 0;
  std::string buffer_;
  std::string_view entry_;
  Mark mark_ = Mark::added;
};

// Reads several parts as one, in which each entry comes once, with all its marks combined. One
// whose marks cancel out counts as removed.
class EntryCursor {
 public:
  // `tail` is zero to leave it out.
  EntryCursor(const Snapshot& snapshot, Serial tail, std::span<const Run> runs);

  bool seek(std::string_view from);
  bool next();

  std::string_view entry() const { return parts_[heap_.front()]->entry(); }
  // None if they cancel out.
  std::optional<Mark> mark() const { return mark_; }
  bool is_live() const { return mark_ && *mark_ != Mark::removed; }

  // The sum over the parts. It moves the cursor.
  EntryCount count(const KeyRange& entries, std::size_t enough_in_tail);

 private:
  bool comes_before(std::size_t left, std::size_t right) const;
  void advance_top();
  bool settle();

  std::vector<std::unique_ptr<PartCursor>> parts_;  // the newest first
  std::vector<std::size_t> heap_;  // of those that have an entry: the least, and then the oldest
  std::optional<Mark> mark_;
};

}  // namespace lazulite
