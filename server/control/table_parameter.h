#pragma once

#include "server/control/control_api.h"
#include "storage/reader.h"

namespace lazulite {

// The one that ?table= names, or else all of the account's. Throws ApiError.
inline std::vector<Table> tables_asked_for(const ControlCall& call, const Reader& reader) {
  const auto name = call.target.query.find("table");
  if (!name) return reader.tables(call.account());
  return {reader.require_table(call.account(), *name)};
}

}  // namespace lazulite
