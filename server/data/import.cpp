#include "server/data/import.h"

#include <fmt/format.h>

#include "server/data/upload/uploader.h"

namespace lazulite {
namespace {

// The policies that a table has are never replaced: tokens in use may rest on them.
void add_policies(TableClient& client, const Dataset::Table& table) {
  const std::string path = fmt::format("/{}?comp=acl", table.name);
  const std::string wanted = access_policies_xml(table.policies);
  try {
    const auto present =
        parse_access_policies(client.call("GET", path, {}, "application/xml").body);
    if (present.empty()) {
      client.call("PUT", path, wanted, "application/xml");
    } else if (access_policies_xml(present) != wanted) {
      fmt::print(stderr, "Note: {} keeps its own access policies.\n", table.name);
    }
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("table {} has its rows, but not its access policies: {}",
                                         table.name, error.what()));
  }
}

}  // namespace

void import_files(const Endpoint& endpoint, const DataFiles& files, OnConflict on_conflict) {
  Dataset dataset(files);
  print_notes(dataset);
  TableClient client(endpoint);
  for (const Dataset::Table& table : dataset.tables()) {
    const auto totals =
        upload(client, {table.name, on_conflict, table.rows}, [&](const EntitySink& sink) {
          for (std::uint64_t row = 0; row < table.rows; ++row) sink(dataset.next_row());
        });
    fmt::print("{}: imported {}\n", table.name, totals);
    std::fflush(stdout);
    if (!table.policies.empty()) add_policies(client, table);
  }
}

}  // namespace lazulite
