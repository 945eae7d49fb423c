#include "server/data/query.h"

#include <fmt/core.h>
#include <unistd.h>

#include "server/data/input.h"
#include "server/data/row_writer.h"
#include "server/data/table_rows.h"

namespace lazulite {

void print_rows(const Endpoint& endpoint, const TableQuery& query) {
  TableClient client(endpoint);
  Output output("-");
  const auto writer =
      isatty(STDOUT_FILENO) != 0 ? make_grid_writer(output) : make_json_writer(output, false);
  for_each_row(client, query, [&](const ParsedEntity& row) { writer->add(row); });
  writer->finish();
  output.close();
}

void print_count(const Endpoint& endpoint, TableQuery query) {
  TableClient client(endpoint);
  query.select = "PartitionKey";
  std::uint64_t rows = 0;
  {
    Progress progress("Counting " + query.table, "row");
    for_each_row(client, query, [&](const ParsedEntity&) {
      ++rows;
      progress.advance();
    });
  }
  fmt::print("{}\n", rows);
}

void print_tables(const Endpoint& endpoint) {
  const auto names = TableClient(endpoint).tables();
  for (const std::string& name : names) fmt::print("{}\n", displayable(name));
  if (names.empty() && isatty(STDOUT_FILENO) != 0) fmt::print("{} has no tables\n", endpoint.url());
}

}  // namespace lazulite
