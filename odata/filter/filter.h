#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "odata/model/entity.h"

namespace lazulite {

// Each operator is the set of outcomes that satisfy it.
enum class Operator : std::uint8_t { lt = 1, eq = 2, le = 3, gt = 4, ge = 6, ne = 13 };

enum class Order : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

constexpr bool accepts(Operator op, Order outcome) {
  return (static_cast<unsigned>(op) & static_cast<unsigned>(outcome)) != 0;
}

std::string_view operator_name(Operator op);

// `name op literal`, whichever way round it was written.
struct Comparison {
  enum class Field : std::uint8_t { custom, partition_key, row_key, timestamp };

  Field field = Field::custom;
  Operator op = Operator::eq;
  EdmType type = EdmType::string;
  std::string name;
  std::string literal;           // in Value's binary form
  mutable std::size_t hint = 0;  // for PropertiesView::locate
  // A stored type that it has been shown, and cannot be compared with.
  mutable std::optional<EdmType> mismatch;

  // The literal as a value of the stored type. Azure widens it, and never the stored value.
  std::optional<std::string> literal_as(EdmType stored) const;
  bool holds(const EntityView& entity) const;
};

Comparison::Field field_named(std::string_view name);

// Of a key, the Timestamp or a property. `hint` is for PropertiesView::locate.
std::optional<Value> value_in(const EntityView& entity, Comparison::Field field,
                              std::string_view name, std::size_t& hint);

struct Truth {
  bool holds = false;
  bool is_doubtful = false;  // a literal of the wrong type has decided it
};

// A parsed $filter. With no operands, all_of is `true` and any_of is `false`.
// Matching updates the comparisons, so a filter serves one thread at a time.
struct Filter {
  enum class Kind : std::uint8_t { all_of, any_of, negation, comparison };

  Kind kind = Kind::all_of;
  std::vector<Filter> operands;  // never of the parent's own kind, unless that is negation
  Comparison comparison;

  Truth judge(const EntityView& entity) const;
  bool matches(const EntityView& entity) const { return judge(entity).holds; }
  // Sets `mismatch` in each comparison that cannot be made with this entity's value.
  void note_mismatches(const EntityView& entity) const;
  bool has_mismatch() const;
  bool is_always_true() const { return kind == Kind::all_of && operands.empty(); }
  std::size_t count_comparisons() const;
  // Of what it compares, in order and each once.
  std::vector<std::string_view> names() const;
  bool mentions(Comparison::Field field) const;
};

// `text` is valid UTF-8; a blank one matches everything. Throws ApiError, whose detail starts with
// "at N: ", N being the offset in UTF-16 units of the token at fault.
Filter parse_filter(std::string_view text);

}  // namespace lazulite
