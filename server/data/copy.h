#pragma once

#include <string>
#include <vector>

#include "server/client/connection_string.h"
#include "server/data/upload/batch_loader.h"

namespace lazulite {

// Streams `tables`, or all if there are none, and prints a line for each.
void copy_tables(const Endpoint& from, const Endpoint& to, std::vector<std::string> tables,
                 OnConflict on_conflict);

}  // namespace lazulite
