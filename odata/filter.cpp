#include "odata/filter.h"

#include "odata/text.h"

namespace lazulite {
namespace {

template <typename T>
Outcome order(T left, T right) {
  if (left < right) return Outcome::less;
  if (left > right) return Outcome::greater;
  return left == right ? Outcome::equal : Outcome::unordered;
}

// Azure widens the literal to the stored type, never the other way. In any other mismatch the
// stored value acts as the smaller.
Outcome compare_across_types(Value stored, Value literal) {
  if (stored.type == EdmType::int64 && literal.type == EdmType::int32) {
    return order<std::int64_t>(stored.as<std::int64_t>(), literal.as<std::int32_t>());
  }
  if (stored.type == EdmType::float64 && literal.type == EdmType::int32) {
    return order<double>(stored.as<double>(), literal.as<std::int32_t>());
  }
  if (stored.type == EdmType::float64 && literal.type == EdmType::int64) {
    return order(stored.as<double>(), static_cast<double>(literal.as<std::int64_t>()));
  }
  return Outcome::less;
}

bool satisfies(Value stored, const Comparison& comparison) {
  const Value literal{comparison.type, comparison.literal};
  const Operator op = comparison.op;
  if (stored.type != literal.type) return accepts(op, compare_across_types(stored, literal));
  switch (stored.type) {
    case EdmType::string:
      if (op == Operator::eq) return stored.bytes == literal.bytes;
      return accepts(op, order(compare_utf16(stored.bytes, literal.bytes), 0));
    case EdmType::int32:
      return accepts(op, order(stored.as<std::int32_t>(), literal.as<std::int32_t>()));
    case EdmType::int64:
    case EdmType::datetime:
      return accepts(op, order(stored.as<std::int64_t>(), literal.as<std::int64_t>()));
    case EdmType::float64:
      return accepts(op, order(stored.as<double>(), literal.as<double>()));
    default:
      return accepts(op, order(stored.bytes.compare(literal.bytes), 0));
  }
}

std::optional<Value> stored_value(const EntityView& entity, const Comparison& comparison) {
  if (comparison.field == Comparison::Field::custom) {
    return entity.properties.find(comparison.name, comparison.hint);
  }
  if (comparison.field == Comparison::Field::timestamp) {
    return Value{EdmType::datetime, bytes_of(entity.timestamp)};
  }
  const bool is_row_key = comparison.field == Comparison::Field::row_key;
  return Value{EdmType::string, is_row_key ? entity.row_key : entity.partition_key};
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

bool Filter::matches(const EntityView& entity) const {
  if (kind == Kind::comparison) {
    // An absent property satisfies nothing, not even `ne`.
    const auto stored = stored_value(entity, comparison);
    return stored && satisfies(*stored, comparison);
  }
  if (kind == Kind::negation) return !operands.front().matches(entity);
  const bool decisive = kind == Kind::any_of;
  for (const Filter& operand : operands) {
    if (operand.matches(entity) == decisive) return decisive;
  }
  return !decisive;
}

std::size_t Filter::count_comparisons() const {
  std::size_t count = operands.empty() ? 1 : 0;
  for (const Filter& operand : operands) count += operand.count_comparisons();
  return count;
}

}  // namespace lazulite
