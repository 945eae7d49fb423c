#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "odata/model/datetime.h"

namespace lazulite {

// The numbers are part of the storage format.
enum class EdmType : std::uint8_t {
  string,
  binary,
  boolean,
  int32,
  int64,
  float64,
  datetime,
  guid
};

// "Edm.String" and so on.
std::string_view type_name(EdmType type);
std::optional<EdmType> parse_type_name(std::string_view name);

// How many bytes a value of the type has, or 0 where that varies.
inline std::size_t fixed_size(EdmType type) {
  static constexpr std::array<std::size_t, 8> sizes{0, 0, 1, 4, 8, 8, 8, 16};
  return sizes[static_cast<std::size_t>(type)];
}

// Reads a number from bytes that may be unaligned.
template <typename T>
T load(const char* bytes) {
  T number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

template <typename T>
std::string_view bytes_of(const T& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// A view of one value in binary form: UTF-8 for a string; a little-endian bool, int32, int64,
// double or DateTime; a Guid's 16 bytes in the order of its text.
struct Value {
  EdmType type;
  std::string_view bytes;

  template <typename T>
  T as() const {
    return load<T>(bytes.data());
  }

  bool operator==(const Value&) const = default;
};

// The binary form of a value spelled as inside a JSON string: base64, ISO 8601, "NaN", "-12".
std::optional<std::string> parse_value(EdmType type, std::string_view text);

// The inverse of parse_value.
std::string format_value(Value value);

// Room that write_value needs for a type of fixed size.
inline constexpr std::size_t fixed_value_chars_max = 40;

// format_value without an allocation. Returns the end.
char* write_value(char* out, const Value& value);

std::string random_guid();

}  // namespace lazulite
