#include "odata/filter/filter.h"

#include "odata/model/text.h"

#include <algorithm>
#include <set>

namespace lazulite {
namespace {

template <typename T>
Order order(T left, T right) {
  if (left < right) return Order::less;
  if (left > right) return Order::greater;
  return left == right ? Order::equal : Order::unordered;
}

// Gives `use` the literal's bytes in a wider stored type, if there is such a form.
template <typename Use>
bool widen(const Comparison& comparison, EdmType stored, const Use& use) {
  const Value literal{comparison.type, comparison.literal};
  if (stored == EdmType::int64 && literal.type == EdmType::int32) {
    use(bytes_of(std::int64_t{literal.as<std::int32_t>()}));
  } else if (stored == EdmType::float64 && literal.type == EdmType::int32) {
    use(bytes_of(static_cast<double>(literal.as<std::int32_t>())));
  } else if (stored == EdmType::float64 && literal.type == EdmType::int64) {
    use(bytes_of(static_cast<double>(literal.as<std::int64_t>())));
  } else {
    return false;
  }
  return true;
}

[[gnu::noinline]] Order compare_bytes(EdmType type, std::string_view stored,
                                      std::string_view literal, Operator op) {
  // Equality needs no order, and mostly ends at the lengths.
  if (op == Operator::eq) return stored == literal ? Order::equal : Order::unordered;
  return order(type == EdmType::string ? compare_utf16(stored, literal) : stored.compare(literal),
               0);
}

template <typename Number>
Order compare_as(std::string_view stored, std::string_view literal) {
  return order(load<Number>(stored.data()), load<Number>(literal.data()));
}

// Takes the values' parts one by one, which keeps them in registers on a scan's hottest path.
bool satisfies(EdmType type, std::string_view stored, std::string_view literal, Operator op) {
  if (type == EdmType::float64) return accepts(op, compare_as<double>(stored, literal));
  if (type == EdmType::int32) return accepts(op, compare_as<std::int32_t>(stored, literal));
  if (type == EdmType::int64 || type == EdmType::datetime)
    return accepts(op, compare_as<std::int64_t>(stored, literal));
  return accepts(op, compare_bytes(type, stored, literal, op));
}

// A value that cannot be compared acts as the smaller.
[[gnu::noinline]] Truth truth_across_types(const Comparison& comparison, EdmType type,
                                           std::string_view stored) {
  Truth truth{accepts(comparison.op, Order::less), true};
  widen(comparison, type, [&](std::string_view literal) {
    truth = {satisfies(type, stored, literal, comparison.op)};
  });
  return truth;
}

Truth truth_of_value(const Comparison& comparison, EdmType type, std::string_view stored) {
  if (type != comparison.type) return truth_across_types(comparison, type, stored);
  return {satisfies(type, stored, comparison.literal, comparison.op)};
}

[[gnu::noinline]] Truth truth_of_any_field(const Comparison& comparison, const EntityView& entity) {
  const auto stored = value_in(entity, comparison.field, comparison.name, comparison.hint);
  // An absent property satisfies nothing, not even `ne`.
  return stored ? truth_of_value(comparison, stored->type, stored->bytes) : Truth{};
}

// A property is mostly where it was in the row before.
[[gnu::flatten]] Truth truth_of(const Comparison& comparison, const EntityView& entity) {
  if (comparison.field != Comparison::Field::custom ||
      !entity.properties.has_at(comparison.hint, comparison.name))
    return truth_of_any_field(comparison, entity);
  const auto [type, bytes] = entity.properties[comparison.hint].value;
  return truth_of_value(comparison, type, bytes);
}

// Doubt does not depend on the order of the operands, so an index finds the same as a scan.
[[gnu::noinline]] Truth truth_of_operands(const Filter& filter, const EntityView& entity) {
  if (filter.kind == Filter::Kind::negation) {
    const Truth negated = filter.operands.front().judge(entity);
    return {!negated.holds, negated.is_doubtful};
  }
  const bool decisive = filter.kind == Filter::Kind::any_of;
  Truth truth{!decisive};
  for (const Filter& operand : filter.operands) {
    const Truth own = operand.judge(entity);
    if (own.holds == decisive && !own.is_doubtful) return own;
    if (own.holds == decisive) truth.holds = decisive;
    truth.is_doubtful |= own.is_doubtful;
  }
  return truth;
}

void collect_names(const Filter& filter, std::set<std::string_view>& names) {
  if (filter.kind == Filter::Kind::comparison) names.insert(filter.comparison.name);
  for (const Filter& operand : filter.operands) collect_names(operand, names);
}

}  // namespace

std::string_view operator_name(Operator op) {
  switch (op) {
    case Operator::lt:
      return "lt";
    case Operator::le:
      return "le";
    case Operator::gt:
      return "gt";
    case Operator::ge:
      return "ge";
    case Operator::ne:
      return "ne";
    default:
      return "eq";
  }
}

std::optional<std::string> Comparison::literal_as(EdmType stored) const {
  if (stored == type) return literal;
  std::optional<std::string> widened;
  widen(*this, stored, [&](std::string_view bytes) { widened = bytes; });
  return widened;
}

bool Comparison::holds(const EntityView& entity) const { return truth_of(*this, entity).holds; }

Comparison::Field field_named(std::string_view name) {
  using enum Comparison::Field;
  if (name == "PartitionKey") return partition_key;
  if (name == "RowKey") return row_key;
  return name == "Timestamp" ? timestamp : custom;
}

std::optional<Value> value_in(const EntityView& entity, Comparison::Field field,
                              std::string_view name, std::size_t& hint) {
  using enum Comparison::Field;
  if (field == custom) {
    if (!entity.properties.locate(name, hint)) return std::nullopt;
    return entity.properties[hint].value;
  }
  if (field == timestamp) return Value{EdmType::datetime, bytes_of(entity.timestamp)};
  return Value{EdmType::string, field == row_key ? entity.row_key : entity.partition_key};
}

Truth Filter::judge(const EntityView& entity) const {
  return kind == Kind::comparison ? truth_of(comparison, entity) : truth_of_operands(*this, entity);
}

void Filter::note_mismatches(const EntityView& entity) const {
  if (kind == Kind::comparison && truth_of(comparison, entity).is_doubtful) {
    comparison.mismatch =
        value_in(entity, comparison.field, comparison.name, comparison.hint).value().type;
  }
  for (const Filter& operand : operands) operand.note_mismatches(entity);
}

bool Filter::has_mismatch() const {
  return comparison.mismatch || std::ranges::any_of(operands, &Filter::has_mismatch);
}

std::vector<std::string_view> Filter::names() const {
  std::set<std::string_view> names;
  collect_names(*this, names);
  return {names.begin(), names.end()};
}

bool Filter::mentions(Comparison::Field field) const {
  if (kind == Kind::comparison) return comparison.field == field;
  return std::ranges::any_of(operands,
                             [&](const Filter& operand) { return operand.mentions(field); });
}

std::size_t Filter::count_comparisons() const {
  std::size_t count = operands.empty() ? 1 : 0;
  for (const Filter& operand : operands) count += operand.count_comparisons();
  return count;
}

}  // namespace lazulite
