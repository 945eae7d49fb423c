#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "odata/filter/filter.h"

namespace lazulite {

// Azure takes a literal of the wrong type without a word, and the comparison then holds for every
// row or for none.

// Each x-lazulite-warning starts with a code and a colon.
inline constexpr std::string_view warning_header = "x-lazulite-warning";
inline constexpr std::string_view type_mismatch_code = "type-mismatch:";

// The warning, in printable ASCII, for the first such literal: one that is compared with a key or
// with Timestamp, or that note_mismatches has shown a value of another type.
std::optional<std::string> find_type_mismatch(const Filter& filter);

}  // namespace lazulite
