#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "odata/model/entity.h"

namespace lazulite {

// Work is counted in small rows read: large rows and long filters count for more.
inline constexpr std::size_t work_per_seek = 16;
// Of a row that an index proposes, which is seldom near the one before.
inline constexpr std::size_t work_per_candidate = 32;

struct ScanLimits {
  std::size_t rows;  // to return
  std::size_t work;
  // The first row of a query's first page is held against every literal's type.
  bool is_first = true;
};

struct ScanCounts {
  std::size_t rows_read = 0;
  std::size_t bytes_read = 0;
  std::size_t rows_returned = 0;
  std::size_t work = 0;

  void add(const ScanCounts& more) {
    rows_read += more.rows_read;
    bytes_read += more.bytes_read;
    rows_returned += more.rows_returned;
    work += more.work;
  }
};

struct IndexUse {
  std::vector<std::string> properties;
  DateTime last_on_record = DateTime::max();  // the earliest of those indexes' times of use
  bool has_gap = false;                       // a small layer lacks one of them
  bool is_damaged = false;                    // so the rows were scanned
  std::size_t dead_entries = 0;               // that were passed over, as their rows have changed

  void add(const IndexUse& more) {
    for (const std::string& property : more.properties) {
      if (std::ranges::find(properties, property) == properties.end())
        properties.push_back(property);
    }
    last_on_record = std::min(last_on_record, more.last_on_record);
    dead_entries += more.dead_entries;
    has_gap |= more.has_gap;
    is_damaged |= more.is_damaged;
  }
};

struct ScanResult : ScanCounts {
  // What it would have read with no index. An estimate, if it has used one.
  std::size_t rows_spanned = 0;
  IndexUse indexes;
  std::optional<EntityKey> next;  // where to go on; none at the end of the plan
  // It stopped for a row that is not cached. With no `next`, it is to go on from where it began.
  bool is_cold = false;
};

// Says whether the page has room for more.
using TakeRow = std::function<bool(const EntityView&)>;

}  // namespace lazulite
