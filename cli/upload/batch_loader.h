#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/client/table_client.h"

namespace lazulite {

// What becomes of a row whose key is in the table already.
enum class OnConflict {
  fail,
  fail_if_different,  // an identical row is passed over, so that a rerun completes a copy
  skip,
  replace,
  merge,
};

// How a batch travels: as Azure's, with one partition, or as a row list of Lazulite's, with any.
enum class Carrier { changeset, row_list };

// Writes entities, all or none, and returns how many it did not pass over. An
// insert that was carried out but not answered counts as written. Throws std::exception.
std::size_t load_batch(TableClient& client, const std::string& table, OnConflict on_conflict,
                       Carrier carrier, std::vector<Entity> entities);

// What load_batch throws where it cannot tell whether the batch was written.
struct UnknownOutcome : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace lazulite
