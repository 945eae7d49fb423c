#include "storage/index/entry_cursor.h"

#include "storage/index/run_writer.h"
#include "storage/layers/stack_cursor.h"

#include <functional>

namespace lazulite {

bool PartCursor::seek(std::string_view from) {
  return cursor_.seek(layer_key(id_, key_in(entry_space, from)),
                      layer_key(id_, key_in(entry_space, after_all_keys))) &&
         enter(from);
}

bool PartCursor::enter(std::string_view from) {
  if (kind_ == Kind::tail) {
    entry_ = cursor_.key().substr(key_head_bytes);
    mark_ = static_cast<Mark>(cursor_.value().at(0));
    return true;
  }
  page_ = Page(cursor_.value());
  place_ = from.empty() ? 0 : page_.lower_bound(from);
  const auto prefix = page_.prefix();
  buffer_.resize(std::max(buffer_.size(), prefix.size() + page_.suffix_bytes()));
  prefix.copy(buffer_.data(), prefix.size());
  return load_entry();
}

EntryCount PartCursor::count_before(std::string_view entry) {
  return seek(entry) ? page_.count_before(place_) : summary_of_run(snapshot_, id_).count;
}

EntryCount PartCursor::count(const KeyRange& entries, std::size_t enough) {
  if (kind_ == Kind::run) {
    const EntryCount first = count_before(entries.begin);
    const EntryCount last = count_before(entries.end);
    return {last.all - first.all, last.removed - first.removed};
  }
  EntryCount count;
  for (bool found = seek(entries.begin); found && entry_ < entries.end && count.all < enough;
       found = next()) {
    ++count.all;
    count.removed += mark_ == Mark::removed ? 1 : 0;
  }
  return count;
}

EntryCursor::EntryCursor(const Snapshot& snapshot, Serial tail, std::span<const Run> runs) {
  parts_.reserve(runs.size() + 1);
  if (tail) parts_.push_back(std::make_unique<PartCursor>(snapshot, tail, PartCursor::Kind::tail));
  for (const Run& run : runs)
    parts_.push_back(std::make_unique<PartCursor>(snapshot, run.id, PartCursor::Kind::run));
}

bool EntryCursor::comes_before(std::size_t left, std::size_t right) const {
  const int order = parts_[left]->entry().compare(parts_[right]->entry());
  return order != 0 ? order < 0 : left > right;
}

bool EntryCursor::seek(std::string_view from) {
  heap_.clear();
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    if (parts_[part]->seek(from)) heap_.push_back(part);
  }
  // What is sorted is a heap.
  std::ranges::sort(heap_, std::bind_front(&EntryCursor::comes_before, this));
  return settle();
}

bool EntryCursor::next() {
  advance_top();
  return settle();
}

// The standard's heap would need a pop and a push for this, and twice the comparisons.
void EntryCursor::advance_top() {
  if (!parts_[heap_.front()]->next()) {
    heap_.front() = heap_.back();
    heap_.pop_back();
  }
  for (std::size_t at = 0, child = 1; child < heap_.size(); at = child, child = 2 * at + 1) {
    if (child + 1 < heap_.size() && comes_before(heap_[child + 1], heap_[child])) ++child;
    if (comes_before(heap_[at], heap_[child])) break;
    std::swap(heap_[at], heap_[child]);
  }
}

// Leaves the newest part that has the least entry on top.
bool EntryCursor::settle() {
  if (heap_.empty()) return false;
  const auto repeats = [this](std::size_t child) {
    return child < heap_.size() && parts_[heap_[child]]->entry() == entry();
  };
  mark_ = parts_[heap_.front()]->mark();
  while (repeats(1) || repeats(2)) {
    advance_top();
    const Mark newer = parts_[heap_.front()]->mark();
    mark_ = mark_ ? combine(*mark_, newer) : newer;
  }
  return true;
}

EntryCount EntryCursor::count(const KeyRange& entries, std::size_t enough_in_tail) {
  EntryCount sum;
  for (const auto& part : parts_) {
    const EntryCount own = part->count(entries, enough_in_tail);
    sum.all += own.all;
    sum.removed += own.removed;
  }
  return sum;
}

}  // namespace lazulite
