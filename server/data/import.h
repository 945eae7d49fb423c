#pragma once

#include "server/client/connection_string.h"
#include "server/data/readers/dataset.h"
#include "server/data/upload/batch_loader.h"

namespace lazulite {

// Checks every file, then writes their tables, and prints a line for each.
void import_files(const Endpoint& endpoint, const DataFiles& files, OnConflict on_conflict);

}  // namespace lazulite
