#pragma once

#include <filesystem>
#include <optional>

#include "server/client/table_client.h"
#include "server/data/files/format.h"

namespace lazulite {

struct Export {
  TableQuery query;                    // without a table for all of them
  std::filesystem::path output = "-";  // a file, or a folder for a file each
  std::optional<Format> format;        // by default the file's extension, else JSON Lines
};

// No file is replaced until every table has been read.
void export_tables(const Endpoint& endpoint, const Export& job);

}  // namespace lazulite
