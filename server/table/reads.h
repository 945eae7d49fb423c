#pragma once

#include <optional>

#include "server/call/call.h"
#include "storage/reader.h"

// The handlers of the operations that change nothing. They may throw ApiError.
namespace lazulite {

// A query is first tried briefly on the I/O thread, and starts over on a worker if that is not
// enough.
enum class Effort { brief, full };

// These give nothing if the effort is not enough.
std::optional<Response> query_entities(Call& call, const Reader& reader, Effort effort);
std::optional<Response> query_tables(const Call& call, const Reader& reader, Effort effort);

Response get_entity(Call& call, const Reader& reader);
Response get_table(const Call& call, const Reader& reader);
Response get_policies(const Call& call, const Reader& reader);
Response get_properties(const Call& call, const Reader& reader);
Response get_stats();
Response get_delegation_key(const Call& call);

}  // namespace lazulite
