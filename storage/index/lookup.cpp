#include "storage/index/lookup.h"

#include "odata/filter/plan.h"
#include "storage/index/entry_cursor.h"
#include "storage/index/run_writer.h"

namespace lazulite {
namespace {

// Reading this many entries costs less than the seeks that would count them.
constexpr std::size_t few_entries = 16;
constexpr std::size_t counted_in_tail_max = 64;
// With more values of the wrong type, the rows between the first and the last are scanned instead,
// which mostly ends at the first.
constexpr std::size_t doubtful_entries_max = 64;
// Removed entries can lie between those of one value.
constexpr std::size_t entries_per_candidate_max = 16;

EntryCursor cursor_over(const Snapshot& snapshot, const StackIndexes::Part& part) {
  return {snapshot, part.tail.bytes > 0 ? part.index->tail : Serial(), part.index->runs};
}

// Keeps the least keys of those that it is shown, and narrows its range to them.
class LeastKeys {
 public:
  LeastKeys(const KeyRange& within, std::size_t count) : range_(within), count_(count) {}

  const KeyRange& range() const { return range_; }
  void end_at(std::string_view key) { range_.end = std::min<std::string_view>(range_.end, key); }

  void add(std::string_view key) {
    if (!range_.contains(key)) return;
    keys_.emplace_back(key);
    if (keys_.size() <= 2 * count_) return;
    const auto cut = keys_.begin() + static_cast<std::ptrdiff_t>(count_);
    std::ranges::nth_element(keys_, cut);
    end_at(*cut + just_after);
    keys_.erase(cut + 1, keys_.end());
  }

  std::vector<KeyRange> as_ranges() && {
    std::vector<KeyRange> ranges;
    ranges.reserve(keys_.size());
    for (std::string& key : keys_) {
      std::string after = key + just_after;
      ranges.push_back({std::move(key), std::move(after)});
    }
    return ranges;
  }

 private:
  KeyRange range_;
  const std::size_t count_;
  std::vector<std::string> keys_;
};

class LookupPlanner {
 public:
  LookupPlanner(StackIndexes& indexes, const KeyRange& within, bool minds_doubt)
      : indexes_(indexes),
        snapshot_(indexes.snapshot()),
        within_(within),
        minds_doubt_(minds_doubt) {}

  std::optional<Lookup> operator()(PropertyTest test) const {
    auto lookup = test.front()->field == Comparison::Field::partition_key ? by_partition(test)
                                                                          : by_index(test);
    if (lookup)
      lookup->cost += lookup->walk_work + lookup->rows * work_per_candidate + lookup->range_rows;
    return lookup;
  }

 private:
  // For one side of an `or`.
  std::optional<Lookup> by_partition(PropertyTest test) const {
    KeyRanges ranges{within_};
    for (const Comparison* comparison : test)
      ranges = intersect(ranges, make_plan({Filter::Kind::comparison, {}, *comparison}).ranges);
    const std::size_t rows = indexes_.rows_in(ranges);
    return Lookup{.ranges = std::move(ranges), .range_rows = rows};
  }

  std::optional<Lookup> by_index(PropertyTest test) const {
    const std::string& property = test.front()->name;
    const StackIndexes::Whole* whole = indexes_.find(property);
    if (whole == nullptr) return std::nullopt;
    Lookup lookup{.keys = whole->unindexed_keys, .rows = whole->unindexed_keys.size()};
    lookup.use = {.properties = {property}, .has_gap = !lookup.keys.empty()};
    const EntryRanges passing = entries_passing(test, whole->types);
    for (const StackIndexes::Part& part : whole->parts) {
      lookup.use.last_on_record = std::min(lookup.use.last_on_record, part.index->used);
      if (part.tail.bytes == 0 && part.index->runs.empty()) continue;
      EntryCursor cursor = cursor_over(snapshot_, part);
      for (const KeyRange& entries : passing.ranges) add_entries(lookup, part, cursor, entries);
      for (std::size_t type = 0; minds_doubt_ && type < type_count; ++type) {
        if ((passing.doubtful_types & type_bit(type)) != 0) add_doubt(lookup, part, cursor, type);
      }
    }
    return lookup;
  }

  void add_entries(Lookup& lookup, const StackIndexes::Part& part, EntryCursor& cursor,
                   KeyRange entries) const {
    const bool is_in_key_order = is_of_one_code(entries);
    if (is_in_key_order) entries = {entries.begin + within_.begin, entries.begin + within_.end};
    if (read_if_few(lookup, cursor, entries, few_entries)) return;
    // The tail may have removed all that the runs have of one value, as in a queue.
    const bool counts_whole_tail = is_in_key_order && part.tail.has_removals != 0;
    const EntryCount count =
        cursor.count(entries, counts_whole_tail ? SIZE_MAX : counted_in_tail_max);
    lookup.rows += count.all - std::min(count.all, 2 * count.removed);
    if (!is_in_key_order) lookup.walk_work += count.all;
    lookup.walks.push_back({part, std::move(entries), is_in_key_order});
  }

  bool read_if_few(Lookup& lookup, EntryCursor& cursor, const KeyRange& entries,
                   std::size_t left) const {
    const std::size_t known = lookup.keys.size();
    for (bool found = cursor.seek(entries.begin); found && cursor.entry() < entries.end;
         found = cursor.next()) {
      if (left-- == 0) {
        lookup.keys.resize(known);
        return false;
      }
      if (cursor.is_live()) lookup.keys.emplace_back(key_of_entry(cursor.entry()));
    }
    lookup.rows += lookup.keys.size() - known;
    return true;
  }

  void add_doubt(Lookup& lookup, const StackIndexes::Part& part, EntryCursor& cursor,
                 std::size_t type) const {
    const KeyRange entries = entries_of_type(type);
    if (read_if_few(lookup, cursor, entries, doubtful_entries_max)) return;
    // It may go on to the last, if the rest of the filter rules those rows out.
    lookup.cost += indexes_.rows_in(KeyRanges{within_});
    for (const Run& run : part.index->runs) {
      if ((run.types & type_bit(type)) == 0) continue;
      const RunSummary summary = summary_of_run(snapshot_, run.id);
      lookup.ranges.push_back({summary.first_keys[type], summary.last_keys[type] + just_after});
    }
    KeyRange span{std::string(sort_key_end), ""};
    PartCursor tail(snapshot_, part.index->tail, PartCursor::Kind::tail);
    for (bool found = tail.seek(entries.begin); found && tail.entry() < entries.end;
         found = tail.next()) {
      const auto key = key_of_entry(tail.entry());
      if (key < span.begin) span.begin = key;
      if (key >= span.end) span.end.assign(key) += just_after;
    }
    lookup.ranges.push_back(std::move(span));
  }

  StackIndexes& indexes_;
  const Snapshot& snapshot_;
  const KeyRange& within_;
  const bool minds_doubt_;
};

}  // namespace

void Lookup::add(Lookup&& other) {
  std::ranges::move(other.keys, std::back_inserter(keys));
  std::ranges::move(other.walks, std::back_inserter(walks));
  std::ranges::move(other.ranges, std::back_inserter(ranges));
  rows += other.rows;
  walk_work += other.walk_work;
  range_rows += other.range_rows;
  cost += other.cost;
  use.add(other.use);
}

Candidates Lookup::find(const Snapshot& snapshot, const KeyRange& within, std::size_t count) const {
  Candidates candidates;
  LeastKeys least(within, count);
  for (const std::string& key : keys) least.add(key);
  for (const auto& [part, entries, is_in_key_order] : walks) {
    EntryCursor cursor = cursor_over(snapshot, part);
    std::size_t walked = 0;
    std::size_t taken = 0;
    for (bool found = cursor.seek(entries.begin); found && cursor.entry() < entries.end;
         found = cursor.next(), ++walked) {
      const auto key = key_of_entry(cursor.entry());
      if (is_in_key_order) {
        if (taken == count || walked == count * entries_per_candidate_max) least.end_at(key);
        if (key >= least.range().end) break;
      }
      if (!cursor.is_live()) continue;
      least.add(key);
      ++taken;
    }
    candidates.dead_entries += walked - taken;
    candidates.work += walked + work_per_seek;
  }
  const KeyRange covered = least.range();
  std::vector<KeyRange> all = std::move(least).as_ranges();
  all.insert(all.end(), ranges.begin(), ranges.end());
  candidates.ranges = normalize(std::move(all));
  if (covered.end == within.end) return candidates;
  candidates.ranges = intersect(candidates.ranges, {covered});
  candidates.next = covered.end;
  return candidates;
}

std::optional<Lookup> plan_lookup(StackIndexes& indexes, const Filter& filter,
                                  const KeyRange& within) {
  auto lookup =
      cheapest_cover<Lookup>(filter, LookupPlanner(indexes, within, !filter.has_mismatch()));
  if (lookup && lookup->use.properties.empty()) return std::nullopt;
  return lookup;
}

}  // namespace lazulite
