#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "odata/value.h"

namespace lazulite {

struct Property {
  std::string_view name;
  Value value;

  bool operator==(const Property&) const = default;
};

// Packs an entity's custom properties, in this order, into the one form that they have in memory
// and on disk (docs/storage-format.md). Throws ApiError for too many properties or a bad name.
std::string pack_properties(std::span<const Property> properties);

// Reads packed properties in place. An empty string holds none.
class PropertiesView {
 public:
  PropertiesView() = default;
  explicit PropertiesView(std::string_view packed) : packed_(packed) {}

  // Whether the other members may be called on bytes from an untrusted file.
  bool is_well_formed() const;

  std::string_view packed() const { return packed_; }
  std::size_t size() const { return packed_.empty() ? 0 : static_cast<std::uint8_t>(packed_[0]); }

  Property operator[](std::size_t index) const {
    const char* entry = packed_.data() + offset(index);
    const char* end = packed_.data() + offset(index + 1);
    const auto tag = load<std::uint16_t>(entry);
    const std::string_view name(entry + sizeof tag, tag >> type_bits);
    return {name, {static_cast<EdmType>(tag & type_mask), {name.data() + name.size(), end}}};
  }

  // The search starts at `hint` and leaves the position there: neighbouring rows tend to be alike.
  std::optional<Value> find(std::string_view name, std::size_t& hint) const {
    const std::size_t count = size();
    std::size_t index = hint;
    for (std::size_t tried = 0; tried < count; ++tried, ++index) {
      if (index >= count) index = 0;
      if (const Property property = (*this)[index]; same_name(property.name, name)) {
        hint = index;
        return property.value;
      }
    }
    return std::nullopt;
  }

  std::optional<Value> find(std::string_view name) const {
    std::size_t hint = 0;
    return find(name, hint);
  }

  std::vector<Property> to_vector() const;

 private:
  friend std::string pack_properties(std::span<const Property> properties);

  static constexpr std::size_t header_bytes = 2;  // the count, and the width of an offset
  static constexpr unsigned type_bits = 3;
  static constexpr unsigned type_mask = (1U << type_bits) - 1;

  // Names are short, so this loop beats a call to memcmp.
  static bool same_name(std::string_view left, std::string_view right) {
    if (left.size() != right.size()) return false;
    for (std::size_t at = 0; at < left.size(); ++at) {
      if (left[at] != right[at]) return false;
    }
    return true;
  }

  std::size_t offset(std::size_t index) const {
    const char* offsets = packed_.data() + header_bytes;
    return packed_[1] == 2 ? load<std::uint16_t>(offsets + 2 * index)
                           : load<std::uint32_t>(offsets + 4 * index);
  }

  std::string_view packed_;
};

// `changes` over `base`, sorted by name as Azure leaves them after a PUT or a MERGE.
std::string merge_properties(PropertiesView base, PropertiesView changes);

}  // namespace lazulite
