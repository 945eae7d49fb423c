#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "odata/entity.h"

namespace lazulite {

// What a JSON object says of an entity. Nulls and odata.* members are left out.
struct ParsedEntity {
  std::optional<std::string> partition_key;
  std::optional<std::string> row_key;
  std::optional<DateTime> timestamp;  // where it is readable; the service ignores it
  std::string properties;             // packed, in the object's order

  // Throws PropertiesNeedValue unless both keys are there.
  Entity with_own_keys() &&;
};

// Throws ApiError for broken JSON, a bad name, a repeated one, or a value that is not of its type.
// Sizes are check_entity_limits' job.
ParsedEntity parse_entity(std::string_view json);

}  // namespace lazulite
