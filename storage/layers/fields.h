#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "odata/model/value.h"
#include "storage/storage_error.h"

namespace lazulite {

// Each field has its length before it. One that is missing at the end is empty, so a later field
// needs no new format.
inline void append_field(std::string& value, std::string_view field) {
  value.append(bytes_of(static_cast<std::uint32_t>(field.size()))).append(field);
}

inline std::string pack_fields(std::initializer_list<std::string_view> fields) {
  std::string value;
  for (const auto field : fields) append_field(value, field);
  return value;
}

inline std::string_view take_field(std::string_view& value) {
  if (value.size() < sizeof(std::uint32_t)) return std::exchange(value, {}).substr(0, 0);
  const auto field = value.substr(sizeof(std::uint32_t), load<std::uint32_t>(value.data()));
  value.remove_prefix(sizeof(std::uint32_t) + field.size());
  return field;
}

template <typename Fixed>
Fixed decode_field(std::string_view bytes) {
  if (bytes.size() != sizeof(Fixed)) throw Damage("an entry of the catalog is damaged");
  return load<Fixed>(bytes.data());
}

}  // namespace lazulite
