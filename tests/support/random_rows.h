#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

#include "odata/model/entity.h"

namespace lazulite::test {

// Seeded rows and filters that meet often, and at the edges of each type.
class RandomRows {
 public:
  static constexpr std::array<std::string_view, 6> indexable{"mixed", "number", "rare",
                                                             "text",  "RowKey", "Timestamp"};

  explicit RandomRows(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t end) { return random_() % end; }
  const auto& one_of(const auto& choices) { return choices[below(std::size(choices))]; }

  std::string partition_key();
  std::string row_key();
  Entity row(const std::string& partition_key);
  // Its literals for Timestamp are those of `rows`.
  std::string filter(const std::vector<Entity>& rows, std::size_t depth);

 private:
  // As a property has it, and as a filter spells it.
  struct Sample {
    EdmType type;
    std::string bytes;
    std::string literal;
  };

  Sample text();
  Sample of_type(EdmType type);
  Sample value_for(std::string_view property);
  std::string comparison(std::string_view property, const std::vector<Entity>& rows);

  std::mt19937 random_;
};

}  // namespace lazulite::test
