#pragma once

#include "odata/filter/plan.h"
#include "storage/catalog.h"
#include "storage/index/lookup.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {

// One call of Reader::scan. Indexes only narrow the ranges that it reads: the filter judges each
// row in any case.
class Scanner {
 public:
  Scanner(Snapshot& snapshot, TableId table, const Plan& plan, ScanLimits limits,
          const TakeRow& take);

  ScanResult run();

 private:
  // Where reading stopped, as a sort key. None at the end of the ranges.
  using Place = std::optional<std::string>;

  void note_first_row();
  Place read_with_indexes(StackIndexes& indexes);
  Place look_up(StackIndexes& indexes, const KeyRanges& ranges);
  Place read(const KeyRanges& ranges, std::size_t work_max);
  bool read_rows();
  void count_row(ScanCounts& counts, std::size_t bytes) const;
  void skim();
  std::optional<std::string_view> value_if_sound();
  void take(std::string_view key, const EntityView& entity);
  bool has_ended() const { return has_ended_ || counts_.work >= limits_.work; }
  std::size_t estimate_span(StackIndexes& indexes, const Place& end);

  Snapshot& snapshot_;
  const Stack stack_;
  StackCursor cursor_;
  RecordReader records_;
  const Plan& plan_;
  ScanLimits limits_;
  const TakeRow& take_;
  const bool may_wait_;
  const std::size_t comparisons_;
  const bool needs_keys_;

  ScanCounts counts_;
  IndexUse index_use_;
  std::size_t pause_work_ = 0;
  bool is_full_;
  bool has_ended_ = false;  // at a row that belongs to the next page
  bool minds_doubt_;
  std::size_t candidates_wanted_;
  bool has_indexes_ = false;     // that may serve the filter
  bool has_tried_rows_ = false;  // since the last lookup

  // Where to go on after a row that is not cached, and where a full page ends.
  std::string last_taken_;
  ScanCounts at_last_taken_;
};

}  // namespace lazulite
