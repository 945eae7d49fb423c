#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

// Decimal digits, eight at a time. A word holds them as the values 0 to 9, with the first in its
// lowest byte.
namespace lazulite {

inline constexpr std::uint32_t eight_places = 100'000'000;

// Looking these up is quicker than working them out.
inline constexpr auto four_digits = [] {
  std::array<std::uint32_t, 10'000> table{};
  for (std::uint32_t n = 0; n < table.size(); ++n)
    table[n] = n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
  return table;
}();

// Of a number below eight_places.
constexpr std::uint64_t eight_digits(std::uint32_t number) {
  return four_digits[number / 10'000] | std::uint64_t{four_digits[number % 10'000]} << 32;
}

constexpr int leading_zeros(std::uint64_t digits) { return std::countr_zero(digits) / 8; }
constexpr int trailing_zeros(std::uint64_t digits) { return std::countl_zero(digits) / 8; }

// Fills eight characters.
inline void write_digits(char* out, std::uint64_t digits) {
  static_assert(std::endian::native == std::endian::little);
  const std::uint64_t text = digits + 0x3030'3030'3030'3030;
  std::memcpy(out, &text, sizeof text);
}

}  // namespace lazulite
