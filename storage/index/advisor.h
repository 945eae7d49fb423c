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

// The properties whose indexes those scans have paid for: they have cost about what building would,
// and such scans would then cost far less. Throws StorageError.
std::vector<std::string> indexes_earned(const Reader& reader, const Table& table,
                                        const CostlyScans& scans);

}  // namespace lazulite
