#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "odata/filter/cover.h"
#include "odata/model/sort_key.h"

namespace lazulite {

// An entry of an index is the code of a value, and then the sort key of a row that has it. A code
// is the type's number and bytes in the order of the values. A long value's is its start and a hash
// of the whole, so an index can propose too many rows, but never too few.

inline constexpr std::size_t type_count = 8;
// A bit for each EdmType.
using TypeSet = std::uint16_t;
constexpr TypeSet type_bit(std::size_t type) { return static_cast<TypeSet>(1U << type); }

// One row in this many also has an entry whose code is `sample_code` alone. Those tell how many
// rows lie between two keys.
inline constexpr std::size_t rows_per_sample = 32;
inline constexpr char sample_code = type_count;

inline std::size_t type_of_entry(std::string_view entry) {
  return static_cast<unsigned char>(entry.front());
}
std::string_view key_of_entry(std::string_view entry);
KeyRange entries_of_type(std::size_t type);

// Gives the entries of rows in the index of one property.
class EntryMaker {
 public:
  explicit EntryMaker(std::string_view property)
      : property_(property), field_(field_named(property)) {}

  // These are empty if the row has none. Each view lasts until the next call.
  std::string_view entry(std::string_view key, const EntityView& entity);
  std::string_view sample(std::string_view key);

 private:
  const std::string property_;
  const Comparison::Field field_;
  std::size_t hint_ = 0;
  std::string entry_;
};

// Where an index has the rows that may pass a test.
struct EntryRanges {
  KeyRanges ranges;
  TypeSet doubtful_types = 0;  // which some literal cannot be compared with
};
EntryRanges entries_passing(PropertyTest test, TypeSet stored_types);
// Whether it is that of one code, whose entries are in the order of their rows.
bool is_of_one_code(const KeyRange& entries);

}  // namespace lazulite
