#pragma once

#include <string>
#include <vector>

#include "storage/reader.h"

namespace lazulite {

// The scans of one table by filters on the same properties, since they were last acted on.
struct CostlyScans {
  Plan plan;               // of the latest
  std::size_t rows_read;   // by that one
  std::size_t bytes_read;  // by all
};

struct Advice {
  // Those whose indexes the scans have paid for: they have cost about what building would, and such
  // scans would then cost far less.
  std::vector<std::string> properties;
  bool is_served = false;  // by an index that has been started since, so the scans no longer count
};

// It may read as much as one of the scans did. Throws StorageError.
Advice advise(const Reader& reader, const Table& table, const CostlyScans& scans);

}  // namespace lazulite
