#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "storage/store.h"

namespace lazulite {

// Gives the account those of the files' tables that it lacks, and makes its snapshot "seed" hold
// all of them as the files have them. All that is one commit. Prints a line for each table.
void seed_account(Store& store, const std::string& account, const std::vector<std::string>& paths);

// A line that says how to import Azurite's database, if `folder` or else the working directory,
// which is Azurite's default, holds one. Otherwise empty.
std::string azurite_hint(const std::filesystem::path& folder);

}  // namespace lazulite
