#include "server/control/insights/query_shape.h"

#include <algorithm>
#include <vector>

#include "odata/filter/plan_class.h"
#include "odata/model/text.h"

namespace lazulite {
namespace {

using Field = Comparison::Field;
using Kind = Filter::Kind;

constexpr std::size_t shape_bytes_max = 400;

void append_shape(std::string& out, const Filter& filter);

void append_operand(std::string& out, const Filter& operand) {
  const bool is_list = operand.kind != Kind::negation && !operand.operands.empty();
  if (is_list) out += '(';
  append_shape(out, operand);
  if (is_list) out += ')';
}

void append_alternatives(std::string& out, const Filter& filter) {
  std::vector<std::string> written;
  bool has_repeats = false;
  std::string shape;
  for (const Filter& operand : filter.operands) {
    if (out.size() > shape_bytes_max) return;
    shape.clear();
    append_operand(shape, operand);
    if (std::ranges::find(written, shape) != written.end()) {
      has_repeats = true;
      continue;
    }
    out.append(written.empty() ? "" : " or ").append(shape);
    written.push_back(shape);
  }
  if (has_repeats) out += " or ...";
}

void append_shape(std::string& out, const Filter& filter) {
  if (filter.kind == Kind::comparison) {
    out.append(filter.comparison.name).append(" ");
    out.append(operator_name(filter.comparison.op)).append(" ?");
  } else if (filter.kind == Kind::negation) {
    out += "not (";
    append_shape(out, filter.operands.front());
    out += ')';
  } else if (filter.operands.empty()) {
    out += filter.is_always_true() ? "true" : "false";
  } else if (filter.kind == Kind::any_of) {
    append_alternatives(out, filter);
  } else {
    for (const Filter& operand : filter.operands) {
      if (out.size() > shape_bytes_max) return;
      if (&operand != filter.operands.data()) out += " and ";
      append_operand(out, operand);
    }
  }
}

// Whether there is an `or` whose every side compares the field.
bool has_alternatives(const Filter& filter, Field field) {
  if (filter.kind == Kind::any_of && !filter.operands.empty()) {
    return std::ranges::all_of(filter.operands,
                               [&](const Filter& operand) { return operand.mentions(field); });
  }
  return filter.kind == Kind::all_of &&
         std::ranges::any_of(filter.operands, [&](const Filter& operand) {
           return has_alternatives(operand, field);
         });
}

std::string_view partition_scan_advice(const Filter& filter) {
  if (!pinned_partition(filter))
    return "Reads every partition in the range. One query for each PartitionKey can bound RowKey "
           "too, and they can run in parallel.";
  if (has_alternatives(filter, Field::row_key))
    return "Azure reads the whole partition for an 'or' of RowKeys. Send a point read for each "
           "key, or bound RowKey with ge and le.";
  if (filter.mentions(Field::custom) || filter.mentions(Field::timestamp))
    return "Reads the whole partition to test each row. Bound RowKey too, or start RowKey with "
           "the value you search for.";
  return "Reads the whole partition, which is fine if you want it all. If not, bound RowKey with "
         "ge and lt.";
}

std::string_view table_scan_advice(const Filter& filter) {
  if (filter.is_always_true())
    return "Reads the whole table, which is fine for an export or a small table. If not, add "
           "PartitionKey eq.";
  if (has_alternatives(filter, Field::partition_key))
    return "Azure scans the table for an 'or' of partitions. Send one query for each "
           "PartitionKey, in parallel.";
  if (filter.mentions(Field::partition_key))
    return "PartitionKey is not narrowed down. Compare it to a string with eq, or bound it on "
           "both sides.";
  if (filter.mentions(Field::row_key))
    return "RowKey is indexed only within a partition. Add PartitionKey eq.";
  if (filter.mentions(Field::timestamp))
    return "Timestamp has no index. Put the time into PartitionKey or RowKey, and query a range "
           "of keys.";
  return "Only the keys are indexed. Add PartitionKey eq, or keep a second table whose keys are "
         "the values you search for.";
}

}  // namespace

std::string query_shape(const Filter& filter) {
  std::string shape;
  if (!filter.is_always_true()) append_shape(shape, filter);
  return shape.size() > shape_bytes_max ? excerpt(shape, shape_bytes_max) : shape;
}

std::string_view advice_for(const Filter& filter, PlanClass plan) {
  if (plan == PlanClass::table_scan) return table_scan_advice(filter);
  return plan == PlanClass::partition_scan ? partition_scan_advice(filter) : "";
}

}  // namespace lazulite
