#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "odata/model/value.h"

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
  bool has_sound_layout() const;

  // Whether, beyond that, its names and strings are UTF-8.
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

  bool has_at(std::size_t index, std::string_view name) const {
    return index < size() && has_name(index, name);
  }

  // Moves `index` to the property of that name, if there is one. It looks where `index` is first,
  // as neighbouring rows tend to be alike.
  bool locate(std::string_view name, std::size_t& index) const {
    if (has_at(index, name)) return true;
    for (std::size_t other = 0, count = size(); other < count; ++other) {
      if (has_name(other, name)) {
        index = other;
        return true;
      }
    }
    return false;
  }

  std::optional<Value> find(std::string_view name) const {
    std::size_t index = 0;
    if (!locate(name, index)) return std::nullopt;
    return (*this)[index].value;
  }

  std::vector<Property> to_vector() const;

 private:
  friend std::string pack_properties(std::span<const Property> properties);

  static constexpr std::size_t header_bytes = 2;  // the count, and the width of an offset
  static constexpr unsigned type_bits = 3;
  static constexpr unsigned type_mask = (1U << type_bits) - 1;

  // Names are short, so comparing by words here beats a call to memcmp.
  bool has_name(std::size_t index, std::string_view name) const {
    using Word = std::uint32_t;
    const char* entry = packed_.data() + offset(index);
    if (std::size_t{load<std::uint16_t>(entry)} >> type_bits != name.size()) return false;
    const char* stored = entry + sizeof(std::uint16_t);
    std::size_t at = 0;
    for (; at + sizeof(Word) <= name.size(); at += sizeof(Word)) {
      if (load<Word>(stored + at) != load<Word>(name.data() + at)) return false;
    }
    for (; at < name.size(); ++at) {
      if (stored[at] != name[at]) return false;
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
