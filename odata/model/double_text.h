#pragma once

#include <cstddef>

namespace lazulite {

// Room that write_double needs, which is more than its text takes.
inline constexpr std::size_t double_chars_max = 40;

// As .NET's round-trip format: 15 significant digits if they read back the same, else 17. A whole
// number ends in ".0". Returns the end.
char* write_double(char* out, double number);

}  // namespace lazulite
