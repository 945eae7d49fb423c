#pragma once

#include "storage/index/stack_indexes.h"
#include "storage/scan.h"

namespace lazulite {

// The rows that may match a filter, up to some key.
struct Candidates {
  KeyRanges ranges;
  std::optional<std::string> next;  // the sort key at which the list is cut short
  std::size_t work = 0;
  std::size_t dead_entries = 0;
};

// A way to find candidates through indexes, within a range of sort keys.
struct Lookup {
  struct Walk {
    StackIndexes::Part part;
    KeyRange entries;
    bool is_in_key_order;
  };

  std::vector<std::string> keys;  // where there were so few that they have been read
  std::vector<Walk> walks;
  std::vector<KeyRange> ranges;  // that must be scanned
  std::size_t rows = 0;          // about how many the keys and the walks give
  std::size_t walk_work = 0;     // which is spent again for each page
  std::size_t range_rows = 0;
  std::size_t cost = 0;  // of all pages
  IndexUse use;

  void add(Lookup&& other);
  // At least the first `count` candidates, if there are so many.
  Candidates find(const Snapshot& snapshot, const KeyRange& within, std::size_t count) const;
};

// The cheapest, if the indexes offer any. The candidates include the rows that a literal of the
// wrong type decides, unless the filter has met one already.
std::optional<Lookup> plan_lookup(StackIndexes& indexes, const Filter& filter,
                                  const KeyRange& within);

}  // namespace lazulite
