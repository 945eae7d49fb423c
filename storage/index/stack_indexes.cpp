#include "storage/index/stack_indexes.h"

#include "storage/index/entry_cursor.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

// More are counted as one, from the first to the last.
constexpr std::size_t counted_ranges_max = 8;

std::optional<std::string> whole_partition(const KeyRange& range) {
  if (!range.begin.ends_with('\0') || range.end != range.begin + std::string(sort_key_end))
    return std::nullopt;
  return keys_of(range.begin).partition_key;
}

}  // namespace

StackIndexes::StackIndexes(const Snapshot& snapshot, const Stack& stack)
    : snapshot_(snapshot), stack_(stack) {
  for (const Serial layer : stack) layers_.push_back(indexes_of(snapshot, layer));
}

bool StackIndexes::may_serve(const Filter& filter) const {
  if (filter.kind != Filter::Kind::comparison) {
    return std::ranges::any_of(filter.operands,
                               [this](const Filter& operand) { return may_serve(operand); });
  }
  return std::ranges::any_of(layers_, [&](const Indexes& indexes) {
    const Index* index = find_index(indexes, filter.comparison.name);
    return index != nullptr && !index->unbuilt_from;
  });
}

StackIndexes::Part StackIndexes::part_of(const Index& index) {
  const auto known = std::ranges::find(parts_read_, &index, &Part::index);
  if (known != parts_read_.end()) return *known;
  return parts_read_.emplace_back(Part{&index, summary_of_tail(snapshot_, index)});
}

const StackIndexes::Whole* StackIndexes::find(std::string_view property) {
  auto known = found_.find(property);
  if (known == found_.end()) known = found_.emplace(property, gather(property)).first;
  const auto& whole = known->second;
  return whole ? &*whole : nullptr;
}

std::optional<StackIndexes::Whole> StackIndexes::gather(std::string_view property) {
  Whole whole;
  Stack unindexed;
  for (std::size_t depth = 0; depth < layers_.size(); ++depth) {
    const Index* index = find_index(layers_[depth], property);
    if (index == nullptr || index->unbuilt_from) {
      unindexed.push_back(stack_[depth]);
      continue;
    }
    whole.types |= whole.parts.emplace_back(part_of(*index)).tail.types;
    for (const Run& run : index->runs) whole.types |= static_cast<TypeSet>(run.types);
  }
  if (whole.parts.empty()) return std::nullopt;
  if (unindexed.empty()) return whole;
  StackCursor rows(snapshot_, layers_of(unindexed));
  for (bool found = rows.seek(key_in(row_space, ""), key_in(row_space, after_all_keys)); found;
       found = rows.next()) {
    if (whole.unindexed_keys.size() == unindexed_rows_max) return std::nullopt;
    whole.unindexed_keys.emplace_back(rows.key().substr(1));
  }
  return whole;
}

std::size_t StackIndexes::rows_in(const KeyRanges& ranges) {
  std::int64_t rows = 0;
  if (ranges.size() > counted_ranges_max) {
    rows = rows_in(KeyRange{ranges.front().begin, ranges.back().end});
  } else {
    for (const KeyRange& range : ranges) rows += rows_in(range);
  }
  return static_cast<std::size_t>(std::max<std::int64_t>(rows, 0));
}

std::int64_t StackIndexes::rows_in(const KeyRange& range) {
  if (const auto partition_key = whole_partition(range))
    return size_of_partition(snapshot_, stack_, *partition_key).rows;
  std::int64_t rows = 0;
  for (const Indexes& indexes : layers_) {
    const auto built =
        std::ranges::find_if(indexes, [](const Index& index) { return !index.unbuilt_from; });
    if (built == indexes.end()) continue;
    if (range == KeyRange{}) {
      rows += part_of(*built).tail.rows;
      continue;
    }
    const EntryCount samples =
        EntryCursor(snapshot_, built->tail, built->runs)
            .count({sample_code + range.begin, sample_code + range.end}, SIZE_MAX);
    rows += static_cast<std::int64_t>((samples.all - 2 * samples.removed) * rows_per_sample);
  }
  return rows;
}

}  // namespace lazulite
