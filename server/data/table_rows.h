#pragma once

#include <functional>

#include "odata/entity_parser.h"
#include "server/client/table_client.h"

namespace lazulite {

// Runs a query to its end. Throws std::runtime_error, which names the table and the endpoint.
void for_each_row(TableClient& client, const TableQuery& query,
                  const std::function<void(ParsedEntity)>& visit);

}  // namespace lazulite
