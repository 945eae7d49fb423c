#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "odata/model/entity.h"

// What the commands and Lazulite's control API agree on to load rows of many partitions at once. A
// row list is a body with an entity's JSON on each line.
namespace lazulite {

inline constexpr std::size_t row_list_rows_max = 1000;

// In the order of Write::Kind.
inline constexpr std::array<std::string_view, 3> row_list_modes{"insert", "replace", "merge"};

// What a table has under the keys of a row.
enum class Presence { absent, identical, different };
inline constexpr std::array<std::string_view, 3> presence_names{"absent", "identical", "different"};

// The order of the properties does not count.
inline Presence compare_with_stored(const EntityView& row, const EntityView& stored) {
  const bool is_identical =
      row.properties.packed() == stored.properties.packed() ||
      merge_properties({}, row.properties) == merge_properties({}, stored.properties);
  return is_identical ? Presence::identical : Presence::different;
}

}  // namespace lazulite
