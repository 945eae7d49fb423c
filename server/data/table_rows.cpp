#include "server/data/table_rows.h"

#include <fmt/format.h>

#include "odata/error.h"
#include "server/terminal/interruption.h"
#include "server/terminal/wording.h"

namespace lazulite {

void for_each_row(TableClient& client, const TableQuery& query,
                  const std::function<void(ParsedEntity)>& visit) {
  const auto fail = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("cannot read {} at {}: {}", displayable(query.table),
                                         client.endpoint().url(), cause));
  };
  try {
    client.query(query, [&](std::string_view json) {
      throw_if_interrupted();
      try {
        visit(parse_entity(json));
      } catch (const ApiError& error) {
        // Azurite stores what Azure refuses.
        fail(fmt::format("{}, in the row {}", displayable(error.what()),
                         displayable(excerpt(json, 300))));
      }
    });
  } catch (const ServiceError& error) {
    fail(error.what());
  }
}

}  // namespace lazulite
