#include "server/data/copy.h"

#include <fmt/format.h>

#include "server/data/table_rows.h"
#include "server/data/upload/uploader.h"
#include "server/terminal/wording.h"

namespace lazulite {

void copy_tables(const Endpoint& from, const Endpoint& to, std::vector<std::string> tables,
                 OnConflict on_conflict) {
  TableClient source(from);
  TableClient destination(to);
  // A misspelt name must not leave an empty table behind.
  for (const std::string& table : tables) {
    for_each_row(source, {.table = table, .top = 1}, [](const ParsedEntity&) {});
  }
  if (tables.empty()) tables = source.tables();
  if (tables.empty()) fmt::print("{} has no tables\n", from.url());

  for (const std::string& table : tables) {
    const auto totals = upload(destination, {table, on_conflict}, [&](const EntitySink& sink) {
      for_each_row(source, {table},
                   [&](ParsedEntity row) { sink(std::move(row).with_own_keys()); });
    });
    fmt::print("{}: copied {}\n", displayable(table), totals);
    std::fflush(stdout);
  }
}

}  // namespace lazulite
