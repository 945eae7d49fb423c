#pragma once

#include <string>
#include <vector>

#include "storage/engine/snapshot.h"
#include "storage/index/entry.h"
#include "storage/serial.h"

namespace lazulite {

// An index belongs to the rows of one layer, so forks and snapshots share it as they share those.
// It is a short tail, which each write adds to, over sorted runs that never change. A newer entry
// hides an older one. The tail and each run have an id of their own, and are dropped as layers are.

inline constexpr std::size_t indexes_per_table_max = 8;

struct Run {
  Serial id;
  Serial merging_into;  // zero, or the unfinished run that is to replace it and its neighbours
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  std::uint64_t types = 0;  // a TypeSet
};

struct Index {
  std::string property;
  Serial id;
  Serial tail;
  DateTime used;          // to within minutes
  std::vector<Run> runs;  // the newest first
  // The sort key from which the rows that were there before the index are still to be added.
  std::optional<std::string> unbuilt_from;

  std::uint64_t entries() const;
  std::uint64_t bytes() const;
  // Of its tail, and of its runs, finished or not.
  std::vector<Serial> parts() const;
};
using Indexes = std::vector<Index>;

// Kept in the tail and not in the catalog, as each write changes it.
struct TailSummary {
  std::int64_t rows = 0;  // in the layer, with the property or without
  std::uint32_t bytes = 0;
  TypeSet types = 0;
  std::uint16_t has_removals = 0;
};

// All of these can throw Damage.
Indexes decode_indexes(std::string_view value);
Indexes indexes_of(const Snapshot& snapshot, Serial layer);
// Null if there is none.
const Index* find_index(const Indexes& indexes, std::string_view property);

std::string summary_key(Serial part);
TailSummary summary_of_tail(const Snapshot& snapshot, const Index& index);

class Batch;
void put_indexes(Batch& batch, Serial layer, const Indexes& indexes);
// That of one property, or all.
void drop_indexes(Batch& batch, Serial layer, std::optional<std::string_view> property = {});

}  // namespace lazulite
