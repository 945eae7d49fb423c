#pragma once

#include "odata/resource.h"
#include "server/call/call.h"

// Requests for entities, which are parsed and authorized alike whether alone or inside a batch.
// All of this throws ApiError.
namespace lazulite {

struct EntityRequest {
  std::string_view method;  // after any X-HTTP-Method
  Resource resource;
  const QueryString& query;
  const Headers& headers;
  std::string_view body;
};

// The verb that a POST tunnels, else the request's own.
std::string_view effective_method(std::string_view method, const Headers& headers);

void check_addressed_table(std::string_view table);

// Fills in the call's operation for a GET.
void parse_entity_read(Call& call, EntityRequest& request);

// Also notes the request's preference in `style`.
Write parse_entity_write(const Call& call, EntityRequest& request, ReplyStyle& style);

}  // namespace lazulite
