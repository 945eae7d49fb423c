#pragma once

#include <optional>
#include <string_view>

#include "odata/filter/filter.h"

namespace lazulite {

// How Azure would have to run a query, from the cheapest way to the dearest. Our own plan may read
// less: Azure makes no ranges of an `or` or a `not`.
enum class PlanClass { point, row_range, partition_scan, table_scan };

PlanClass classify(const Filter& filter);

// "point", "row-range", "partition-scan" or "table-scan".
std::string_view plan_class_name(PlanClass plan_class);

// Whether it tests keys under an `or` or a `not`, which narrows our plan and not Azure's.
bool has_key_alternatives(const Filter& filter);

// The one PartitionKey that the filter's `eq` comparisons allow, as a view into it.
std::optional<std::string_view> pinned_partition(const Filter& filter);

}  // namespace lazulite
