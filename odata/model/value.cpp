#include "odata/model/value.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "odata/model/digits.h"
#include "odata/model/double_text.h"
#include "odata/model/encoding.h"
#include "odata/model/json_text.h"
#include "odata/model/text.h"
#include "platform/random.h"

namespace lazulite {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(double_chars_max <= fixed_value_chars_max);

constexpr std::array<std::string_view, 8> type_names{"Edm.String",   "Edm.Binary", "Edm.Boolean",
                                                     "Edm.Int32",    "Edm.Int64",  "Edm.Double",
                                                     "Edm.DateTime", "Edm.Guid"};

template <typename T>
std::optional<std::string> binary_form(const std::optional<T>& value) {
  if (!value) return std::nullopt;
  return std::string(bytes_of(*value));
}

std::string_view without_plus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

std::optional<bool> parse_boolean(std::string_view text) {
  if (equals_ignoring_case(text, "true")) return true;
  if (equals_ignoring_case(text, "false")) return false;
  return std::nullopt;
}

std::optional<double> parse_double(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  if (text == "NaN") return Limits::quiet_NaN();
  if (text == "Infinity" || text == "INF") return Limits::infinity();
  if (text == "-Infinity" || text == "-INF") return -Limits::infinity();
  const auto number = parse_number<double>(without_plus(text));
  if (!number || !std::isfinite(*number)) return std::nullopt;
  return *number + 0.0;  // turns -0.0 into 0.0, as Azure does
}

std::optional<std::string> parse_guid(std::string_view text) {
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  if (text.size() == 32) return hex_decode(text);
  if (text.size() != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' ||
      text[23] != '-') {
    return std::nullopt;
  }
  std::string digits(text);
  return std::erase(digits, '-') == 4 ? hex_decode(digits) : std::nullopt;
}

// Ruby's SDK breaks base64 into lines.
std::optional<std::string> parse_binary(std::string_view text) {
  if (auto bytes = base64_decode(text)) return bytes;
  std::string joined(text);
  std::erase_if(joined, [](char c) { return c == '\r' || c == '\n'; });
  return base64_decode(joined);
}

// Faster than std::to_chars. It writes past the end of a short number.
char* write_natural(char* out, std::uint64_t number) {
  const auto digits = eight_digits(static_cast<std::uint32_t>(number % eight_places));
  const int skipped = number >= eight_places ? 0 : std::min(leading_zeros(digits), 7);
  if (number >= eight_places) out = write_natural(out, number / eight_places);
  write_digits(out, digits >> (8 * skipped));
  return out + 8 - skipped;
}

char* write_integer(char* out, std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  return number < 0 ? write_natural(write_raw(out, "-"), 0 - bits) : write_natural(out, bits);
}

// Kept apart, so that the other types do not pay for its string.
[[gnu::noinline]] char* write_binary(char* out, std::string_view bytes) {
  return write_raw(out, base64_encode(bytes));
}

char* write_guid(char* out, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (std::size_t at = 0; at < 16; ++at) {
    if (at == 4 || at == 6 || at == 8 || at == 10) *out++ = '-';
    const auto byte = static_cast<unsigned char>(bytes[at]);
    *out++ = digits[byte >> 4];
    *out++ = digits[byte & 15];
  }
  return out;
}

}  // namespace

std::string_view type_name(EdmType type) { return type_names[static_cast<std::size_t>(type)]; }

std::optional<EdmType> parse_type_name(std::string_view name) {
  const auto* found = std::ranges::find(type_names, name);
  if (found == type_names.end()) return std::nullopt;
  return static_cast<EdmType>(found - type_names.begin());
}

std::optional<std::string> parse_value(EdmType type, std::string_view text) {
  switch (type) {
    case EdmType::string:
      return std::string(text);
    case EdmType::binary:
      return parse_binary(text);
    case EdmType::boolean:
      return binary_form(parse_boolean(text));
    case EdmType::int32:
      return binary_form(parse_number<std::int32_t>(without_plus(text)));
    case EdmType::int64:
      return binary_form(parse_number<std::int64_t>(without_plus(text)));
    case EdmType::float64:
      return binary_form(parse_double(text));
    case EdmType::datetime:
      return binary_form(parse_datetime(text));
    case EdmType::guid:
      return parse_guid(text);
  }
  return std::nullopt;
}

char* write_value(char* out, const Value& value) {
  switch (value.type) {
    case EdmType::string:
      return write_raw(out, value.bytes);
    case EdmType::binary:
      return write_binary(out, value.bytes);
    case EdmType::boolean:
      return value.bytes[0] != 0 ? write_raw(out, "true") : write_raw(out, "false");
    case EdmType::int32:
      return write_integer(out, value.as<std::int32_t>());
    case EdmType::int64:
      return write_integer(out, value.as<std::int64_t>());
    case EdmType::float64:
      return write_double(out, value.as<double>());
    case EdmType::datetime:
      return write_datetime(out, value.as<DateTime>());
    case EdmType::guid:
      return write_guid(out, value.bytes);
  }
  return out;
}

std::string format_value(Value value) {
  std::string text(2 * value.bytes.size() + fixed_value_chars_max, '\0');
  text.resize(write_value(text.data(), value) - text.data());
  return text;
}

std::string random_guid() {
  thread_local std::mt19937_64 random = [] {
    using platform::random_number;
    std::seed_seq seed{random_number(), random_number(), random_number(), random_number()};
    return std::mt19937_64(seed);
  }();
  const std::array<std::uint64_t, 2> bits{random(), random()};
  return format_value({EdmType::guid, bytes_of(bits)});
}

}  // namespace lazulite
