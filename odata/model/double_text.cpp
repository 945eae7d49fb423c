#include "odata/model/double_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "odata/model/digits.h"
#include "odata/model/json_text.h"
#include "odata/model/text.h"

namespace lazulite {
namespace {

// Between these, a number is written without an exponent, whether it has 15 digits or 17. None of
// them is below the power that it stands for, so comparing with them is exact.
constexpr int exponent_min = -4;
constexpr std::array powers_of_ten{1e-4, 1e-3, 1e-2, 1e-1, 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,
                                   1e6,  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

constexpr int digits_max = 17;
constexpr auto powers_of_five = [] {
  std::array<std::uint64_t, digits_max - exponent_min> powers{1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = 5 * powers[at - 1];
  return powers;
}();

struct Decimal {
  std::uint64_t digits;  // always 17, of which the last may be zeros
  int exponent;          // of the first
};

// In that range, the exact value times a power of ten fits in 128 bits. So integers give the
// digits, and tell whether 15 would read back, several times faster than printing and parsing do.
Decimal round_trip_decimal(double magnitude) {
  constexpr int fraction_bits = 52;
  constexpr std::uint64_t leading_bit = std::uint64_t{1} << fraction_bits;
  const auto bits = std::bit_cast<std::uint64_t>(magnitude);
  const std::uint64_t significand = leading_bit | (bits & (leading_bit - 1));
  const int binary_exponent = static_cast<int>(bits >> fraction_bits) - 1023;

  int exponent = binary_exponent * 1233 >> 12;  // times log10(2), which is right or one short
  exponent += magnitude >= powers_of_ten[exponent + 1 - exponent_min] ? 1 : 0;

  // The 17 digits in fixed point, with 1 to 46 bits behind the point.
  const int scale = digits_max - 1 - exponent;
  const int point = fraction_bits - binary_exponent - scale;
  const std::uint64_t gap_between_doubles = powers_of_five[scale];
  const auto exact = static_cast<unsigned __int128>(significand) * gap_between_doubles;
  const std::uint64_t one = std::uint64_t{1} << point;
  const std::uint64_t fraction = static_cast<std::uint64_t>(exact) & (one - 1);
  const auto whole = static_cast<std::uint64_t>(exact >> point);

  // The gap is odd, so there is no tie. It is narrower below a power of two, but those in the range
  // have at most 15 digits.
  const std::uint64_t fifteen = (whole + 50) / 100 * 100;
  const auto error = static_cast<std::int64_t>((whole - fifteen) * one + fraction);
  const bool reads_back = 2 * static_cast<std::uint64_t>(std::abs(error)) < gap_between_doubles;
  const std::uint64_t seventeen = whole + (2 * fraction + whole % 2 > one ? 1 : 0);  // half to even
  return {reads_back ? fifteen : seventeen, exponent};
}

// Copies have a fixed size, and so run past the end of the text.
char* write_without_exponent(char* out, Decimal decimal) {
  const std::uint64_t first_nine = decimal.digits / eight_places;
  const auto middle = eight_digits(static_cast<std::uint32_t>(first_nine % eight_places));
  const auto last = eight_digits(static_cast<std::uint32_t>(decimal.digits % eight_places));
  const int significant =
      last != 0 ? digits_max - trailing_zeros(last) : 9 - trailing_zeros(middle);

  if (decimal.exponent < 0) out = write_raw(out, "0.000") - (decimal.exponent - exponent_min);
  *out = static_cast<char>('0' + first_nine / eight_places);
  write_digits(out + 1, middle);
  write_digits(out + 9, last);
  if (decimal.exponent < 0) return out + significant;

  const int whole_digits = decimal.exponent + 1;
  const auto behind_point =
      (static_cast<unsigned __int128>(last) << 64 | middle) >> (8 * decimal.exponent);
  out = write_raw(out + whole_digits, ".");
  write_digits(out, static_cast<std::uint64_t>(behind_point));
  write_digits(out + 8, static_cast<std::uint64_t>(behind_point >> 64));
  return out + std::max(significant - whole_digits, 1);
}

// Kept apart, so that the usual numbers do not pay for saving its registers.
[[gnu::noinline]] char* write_any_double(char* out, double number) {
  if (number == 0) return write_raw(out, "0.0");
  if (std::isnan(number)) return write_raw(out, "NaN");
  if (std::isinf(number)) return write_raw(out, number > 0 ? "Infinity" : "-Infinity");

  char* const limit = out + double_chars_max;
  char* end = std::to_chars(out, limit, number, std::chars_format::general, 15).ptr;
  if (parse_number<double>({out, end}) != number) {
    end = std::to_chars(out, limit, number, std::chars_format::general, digits_max).ptr;
  }
  std::replace(out, end, 'e', 'E');
  const bool looks_integral = std::none_of(out, end, [](char c) { return c == '.' || c == 'E'; });
  return looks_integral ? write_raw(end, ".0") : end;
}

}  // namespace

char* write_double(char* out, double number) {
  const double magnitude = std::abs(number);
  const bool is_in_range = magnitude >= powers_of_ten.front() && magnitude < powers_of_ten.back();
  if (!is_in_range) return write_any_double(out, number);
  *out = '-';
  return write_without_exponent(out + (number < 0 ? 1 : 0), round_trip_decimal(magnitude));
}

}  // namespace lazulite
