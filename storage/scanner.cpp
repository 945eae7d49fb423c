#include "storage/scanner.h"

namespace lazulite {
namespace {

// After a full page, so that the last page seldom comes with a token that leads nowhere.
constexpr std::size_t look_ahead_work = 1000;
constexpr std::size_t bytes_per_work = 512;
constexpr std::size_t comparisons_per_work = 4;
constexpr std::size_t planning_work_per_comparison = 64;
constexpr std::size_t candidates_max = 64 << 10;
constexpr std::size_t tombstones_before_first_row_max = 1000;
constexpr auto unlimited = std::numeric_limits<std::size_t>::max();

}  // namespace

Scanner::Scanner(Snapshot& snapshot, TableId table, const Plan& plan, ScanLimits limits,
                 const TakeRow& take)
    : snapshot_(snapshot),
      stack_(stack_of(snapshot, table)),
      cursor_(snapshot, layers_of(stack_)),
      plan_(plan),
      limits_(limits),
      take_(take),
      may_wait_(snapshot.tree.may_wait),
      comparisons_(plan.residual.count_comparisons()),
      needs_keys_(plan.residual.mentions(Comparison::Field::partition_key) ||
                  plan.residual.mentions(Comparison::Field::row_key)),
      is_full_(limits.rows == 0),
      minds_doubt_(!plan.residual.has_mismatch()),
      candidates_wanted_(std::min(limits.rows, candidates_max) + 1) {}

ScanResult Scanner::run() {
  ScanResult result;
  std::optional<StackIndexes> indexes;
  Place end;
  try {
    if (!plan_.residual.is_always_true()) {
      if (limits_.is_first && minds_doubt_) note_first_row();
      has_indexes_ = indexes.emplace(snapshot_, stack_).may_serve(plan_.residual);
    }
    end = has_indexes_ && indexes ? read_with_indexes(*indexes) : read(plan_.ranges, unlimited);
  } catch (const NotCached&) {
    result.is_cold = true;
    if (last_taken_.empty()) return result;
    end = last_taken_ + just_after;
    counts_ = at_last_taken_;
  }
  static_cast<ScanCounts&>(result) = counts_;
  result.rows_spanned = counts_.rows_read;
  if (indexes && !index_use_.properties.empty())
    result.rows_spanned = std::max(result.rows_spanned, estimate_span(*indexes, end));
  result.indexes = std::move(index_use_);
  if (end) result.next = keys_of(*end);
  return result;
}

void Scanner::note_first_row() {
  std::size_t tombstones = 0;
  for (const KeyRange& range : plan_.ranges) {
    for (bool found = cursor_.seek(key_in(row_space, range.begin), key_in(row_space, range.end));
         found; found = cursor_.next()) {
      if (const auto record = value_if_sound().value_or(""); !record.empty()) {
        plan_.residual.note_mismatches(records_.read(cursor_.key().substr(1), record));
        minds_doubt_ = !plan_.residual.has_mismatch();
        return;
      }
      if (++tombstones == tombstones_before_first_row_max) return;
    }
  }
}

Scanner::Place Scanner::read_with_indexes(StackIndexes& indexes) {
  for (KeyRanges ranges = plan_.ranges; !ranges.empty();) {
    Place place = look_up(indexes, ranges);
    if (!place || has_ended()) return place;
    ranges = intersect(ranges, {{std::move(*place)}});
  }
  return std::nullopt;
}

// Reads a stretch of the ranges, in whichever way seems cheaper from here on.
Scanner::Place Scanner::look_up(StackIndexes& indexes, const KeyRanges& ranges) {
  const std::size_t work_left = limits_.work - std::min(limits_.work, counts_.work);
  const std::size_t planning_work = comparisons_ * planning_work_per_comparison;
  const std::size_t wanted = is_full_ ? 1 : candidates_wanted_;
  std::optional<Candidates> candidates;
  std::size_t trial_work = unlimited;
  try {
    const std::size_t rows = planning_work < work_left ? indexes.rows_in(ranges) : 0;
    const KeyRange within{ranges.front().begin, ranges.back().end};
    const auto lookup =
        rows > planning_work ? plan_lookup(indexes, plan_.residual, within) : std::nullopt;
    const std::size_t cost =
        lookup ? lookup->walk_work + std::min(lookup->rows, wanted) * work_per_candidate : 0;
    if (lookup && cost + lookup->range_rows < rows && lookup->walk_work < work_left) {
      // Matches that are spread evenly fill the page sooner by a scan. They may not be, so the two
      // ways take turns.
      if (rows * wanted < cost * lookup->rows && !std::exchange(has_tried_rows_, true)) {
        trial_work = cost;
      } else {
        const std::size_t count = std::max(wanted, lookup->walk_work / work_per_seek);
        candidates = lookup->find(snapshot_, within,
                                  std::min({count, candidates_max, work_left / work_per_seek + 1}));
        index_use_.add(lookup->use);
        index_use_.dead_entries += candidates->dead_entries;
      }
    }
  } catch (const Damage&) {
    index_use_.is_damaged = true;
  }
  if (!candidates) return read(ranges, trial_work);

  has_tried_rows_ = false;
  candidates_wanted_ = std::min(4 * candidates_wanted_, candidates_max);
  Place place = read(intersect(ranges, candidates->ranges), unlimited);
  counts_.work += planning_work + candidates->work;
  return place ? place : candidates->next;
}

Scanner::Place Scanner::read(const KeyRanges& ranges, std::size_t work_max) {
  pause_work_ = std::min(limits_.work, counts_.work + std::min(work_max, unlimited - counts_.work));
  for (const KeyRange& range : ranges) {
    if (cursor_.seek(key_in(row_space, range.begin), key_in(row_space, range.end)) && !read_rows())
      return std::string(cursor_.key().substr(1));
    // Counted only once a row has been read, so that every scan makes progress.
    if (counts_.rows_read > 0) counts_.work += work_per_seek;
  }
  return std::nullopt;
}

// Says whether it has reached the end of the cursor's range.
bool Scanner::read_rows() {
  const Filter& filter = plan_.residual;
  const bool takes_all = filter.is_always_true();
  do {
    if (counts_.work >= pause_work_) return false;
    // A damaged row past the end of the page is the next page's trouble.
    const auto record = is_full_ ? value_if_sound() : cursor_.value();
    has_ended_ = !record;
    if (!record) return false;
    if (record->empty()) {
      ++counts_.work;
      continue;
    }
    const auto key = cursor_.key().substr(1);
    const EntityView entity = records_.read(key, *record);
    const Truth truth = takes_all ? Truth{true} : filter.judge(entity);
    const bool warns = truth.is_doubtful && minds_doubt_;
    has_ended_ = is_full_ && (truth.holds || warns);
    if (has_ended_) return false;
    count_row(counts_, key.size() + record->size());
    if (warns) {
      filter.note_mismatches(entity);
      minds_doubt_ = false;
      // An index need not propose such rows any longer.
      if (has_indexes_) pause_work_ = 0;
    }
    if (truth.holds) {
      take(key, entity);
    } else if (!needs_keys_) {
      skim();
    }
  } while (cursor_.next());
  return true;
}

void Scanner::count_row(ScanCounts& counts, std::size_t bytes) const {
  ++counts.rows_read;
  counts.bytes_read += bytes;
  counts.work += 1 + comparisons_ / comparisons_per_work + bytes / bytes_per_work;
}

// Most rows of a long scan fail the filter, and need nothing of the cursor but their bytes.
void Scanner::skim() {
  const Filter& filter = plan_.residual;
  ScanCounts counts = counts_;
  cursor_.skim([&](std::size_t key_bytes, std::string_view record) {
    if (record.empty() || counts.work >= pause_work_) return false;
    const Truth truth = filter.judge(RecordReader::without_keys(record));
    if (truth.holds || (truth.is_doubtful && minds_doubt_)) return false;
    count_row(counts, key_bytes - key_head_bytes + record.size());
    return true;
  });
  counts_ = counts;
}

std::optional<std::string_view> Scanner::value_if_sound() {
  try {
    return cursor_.value();
  } catch (const Damage&) {
    return std::nullopt;
  }
}

void Scanner::take(std::string_view key, const EntityView& entity) {
  const bool has_room = take_(entity);
  is_full_ = ++counts_.rows_returned == limits_.rows || !has_room;
  if (is_full_) {
    limits_.work = std::min(limits_.work, counts_.work + look_ahead_work);
    pause_work_ = std::min(pause_work_, limits_.work);
  }
  if (may_wait_ && !is_full_) return;
  last_taken_ = key;
  at_last_taken_ = counts_;
}

std::size_t Scanner::estimate_span(StackIndexes& indexes, const Place& end) {
  const KeyRange passed{"", is_full_ ? last_taken_ : end.value_or(std::string(sort_key_end))};
  snapshot_.tree.may_wait = true;
  std::size_t rows = 0;
  try {
    rows = indexes.rows_in(intersect(plan_.ranges, {passed}));
  } catch (const Damage&) {
    index_use_.is_damaged = true;
  }
  snapshot_.tree.may_wait = may_wait_;
  return rows;
}

}  // namespace lazulite
