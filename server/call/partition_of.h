#pragma once

#include "odata/plan_class.h"
#include "server/call/operation.h"

namespace lazulite {

// The one partition that an operation is confined to, as a view into it.
inline std::optional<std::string_view> partition_of(const Operation& operation) {
  using Kind = Operation::Kind;
  if (operation.kind == Kind::get_entity) return operation.key.partition_key;
  if (operation.kind == Kind::query_entities) return pinned_partition(operation.options.filter);
  if (operation.writes.empty()) return std::nullopt;
  return operation.writes.front().entity.partition_key;
}

}  // namespace lazulite
