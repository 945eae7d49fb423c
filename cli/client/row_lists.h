#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cli/client/table_client.h"
#include "odata/wire/row_list.h"

// Rows of any partitions in one request, which only Lazulite takes.
namespace lazulite {

// False for another service, for credentials that do not reach the control API, and for an account
// with fault rules, which are meant for the Table API.
bool takes_row_lists(const Endpoint& endpoint, std::string_view table);

// As TableClient::write_batch.
void write_row_list(TableClient& client, std::string_view table, Write::Kind kind,
                    std::span<const Entity> entities);

// One for each entity.
std::vector<Presence> compare_row_list(TableClient& client, std::string_view table,
                                       std::span<const Entity> entities);

}  // namespace lazulite
