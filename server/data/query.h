#pragma once

#include "server/client/table_client.h"

namespace lazulite {

// Aligned columns on a terminal, and JSON Lines anywhere else.
void print_rows(const Endpoint& endpoint, const TableQuery& query);

void print_count(const Endpoint& endpoint, TableQuery query);

// One name on each line.
void print_tables(const Endpoint& endpoint);

}  // namespace lazulite
