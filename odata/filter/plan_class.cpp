#include "odata/filter/plan_class.h"

#include <algorithm>
#include <array>

namespace lazulite {
namespace {

using Field = Comparison::Field;

bool compares_key(const Filter& filter, Field key, std::initializer_list<Operator> operators) {
  if (filter.kind == Filter::Kind::all_of) {
    return std::ranges::any_of(filter.operands, [&](const Filter& operand) {
      return compares_key(operand, key, operators);
    });
  }
  const Comparison& comparison = filter.comparison;
  return filter.kind == Filter::Kind::comparison && comparison.field == key &&
         comparison.type == EdmType::string &&
         std::ranges::find(operators, comparison.op) != operators.end();
}

}  // namespace

PlanClass classify(const Filter& filter) {
  using enum Operator;
  if (pinned_partition(filter)) {
    if (compares_key(filter, Field::row_key, {eq})) return PlanClass::point;
    return compares_key(filter, Field::row_key, {gt, ge, lt, le}) ? PlanClass::row_range
                                                                  : PlanClass::partition_scan;
  }
  // `false`, which health checks send, reads nothing.
  if (filter.kind == Filter::Kind::any_of && filter.operands.empty()) return PlanClass::point;
  const bool between_partitions = compares_key(filter, Field::partition_key, {gt, ge}) &&
                                  compares_key(filter, Field::partition_key, {lt, le});
  return between_partitions ? PlanClass::partition_scan : PlanClass::table_scan;
}

std::string_view plan_class_name(PlanClass plan_class) {
  constexpr std::array<std::string_view, 4> names{"point", "row-range", "partition-scan",
                                                  "table-scan"};
  return names[static_cast<std::size_t>(plan_class)];
}

bool has_key_alternatives(const Filter& filter) {
  if (filter.kind == Filter::Kind::all_of)
    return std::ranges::any_of(filter.operands, has_key_alternatives);
  return filter.kind != Filter::Kind::comparison &&
         (filter.mentions(Field::partition_key) || filter.mentions(Field::row_key));
}

std::optional<std::string_view> pinned_partition(const Filter& filter) {
  if (filter.kind == Filter::Kind::negation) return std::nullopt;
  if (filter.kind == Filter::Kind::comparison) {
    if (!compares_key(filter, Field::partition_key, {Operator::eq})) return std::nullopt;
    return filter.comparison.literal;
  }
  std::optional<std::string_view> shared;
  for (const Filter& operand : filter.operands) {
    const auto partition = pinned_partition(operand);
    if (filter.kind == Filter::Kind::all_of) {
      if (partition) return partition;
    } else if (!partition || (shared && shared != partition)) {
      return std::nullopt;
    } else {
      shared = partition;
    }
  }
  return shared;
}

}  // namespace lazulite
