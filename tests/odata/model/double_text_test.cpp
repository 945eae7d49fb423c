#include "odata/model/double_text.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "odata/model/value.h"
#include "tests/support/catch.h"

namespace lazulite::test {
namespace {

std::string printf_double(double number) {
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), "%.15G", number);
  if (std::strtod(text.data(), nullptr) != number) {
    std::snprintf(text.data(), text.size(), "%.17G", number);
  }
  const std::string printed = text.data();
  return printed.find_first_of(".E") == std::string::npos ? printed + ".0" : printed;
}

// The number, its neighbours and their negatives.
void check_around(double middle) {
  for (const double near :
       {std::nextafter(middle, 0.0), middle, std::nextafter(middle, INFINITY)}) {
    if (!std::isfinite(near)) continue;
    for (const double number : {near + 0.0, 0.0 - near}) {
      std::array<char, double_chars_max> room{};
      const std::string text(room.data(), write_double(room.data(), number));
      if (text != printf_double(number) || parse_value(EdmType::float64, text) != bytes_of(number))
        FAIL(fmt::format("{:a} is {}, not {}", number, printf_double(number), text));
    }
  }
}

double decimal(std::uint64_t digits, int exponent) {
  return std::strtod(fmt::format("{}e{}", digits, exponent).c_str(), nullptr);
}

}  // namespace

TEST_CASE("a double prints with 15 digits if they read back the same, else 17") {
  std::mt19937_64 random(16);  // NOLINT(cert-msc51-cpp)
  const auto between = [&](int least, int most) {
    return least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1));
  };
  const auto up_to_bits = [&](int bits) { return random() >> (64 - between(1, bits)); };
  const auto for_many = [](const auto& draw) {
    for (int left = 20'000; left > 0; --left) check_around(draw());
  };

  SECTION("any bits") {
    for_many([&] { return std::bit_cast<double>(random()); });
  }
  SECTION("subnormals") {
    for_many([&] { return std::bit_cast<double>(up_to_bits(52)); });
  }
  SECTION("full precision, where no exponent is printed and just outside") {
    for_many([&] { return std::ldexp(static_cast<double>(random() >> 11), between(-70, 5)); });
  }
  SECTION("decimals of any length") {
    for_many([&] { return decimal(up_to_bits(60), between(-22, 3)); });
  }
  SECTION("decimals halfway between two of 15 digits") {
    for_many([&] { return decimal(random() % 1'000'000'000'000'000 * 10 + 5, between(-20, 0)); });
  }
  SECTION("short binary fractions, some of them exactly halfway between two of 17 digits") {
    for_many([&] { return std::ldexp(static_cast<double>(up_to_bits(53)), between(-22, -1)); });
  }
  SECTION("powers of two and ten, and nines") {
    for (int exponent = -1075; exponent <= 1023; ++exponent) check_around(std::ldexp(1, exponent));
    for (int exponent = -340; exponent <= 308; ++exponent) {
      for (std::uint64_t power = 1; power <= 1'000'000'000'000'000'000; power *= 10)
        check_around(decimal(power == 1 ? 1 : power - 1, exponent));
    }
  }
}

}  // namespace lazulite::test
