#include "tests/support/random_rows.h"

#include <fmt/format.h>

#include "odata/model/string_literal.h"
#include "tests/support/samples.h"

namespace lazulite::test {

std::string RandomRows::partition_key() {
  return one_of(std::array<std::string, 6>{"", "a", "b", "\uE000", "\U00010000", repeat("p", 600)});
}

std::string RandomRows::row_key() {
  const std::size_t number = below(500);
  return fmt::format("{}{:03}", number % 7 == 0 ? repeat("r", 300) : "", number);
}

RandomRows::Sample RandomRows::text() {
  // Around the length at which a value is cut.
  std::string text = repeat("u", one_of(std::array{0, 0, 197, 198, 199, 200, 260}));
  for (std::size_t left = below(4); left > 0; --left) {
    text += one_of(
        std::array<std::string, 7>{{{'\0'}, "\x01", "\x02", "a", "語", "\uFFFF", "\U00010000"}});
  }
  return {EdmType::string, text, string_literal(text)};
}

RandomRows::Sample RandomRows::of_type(EdmType type) {
  const auto small = std::to_string(static_cast<int>(below(300)) - 100);
  const bool is_extreme = below(20) == 0;
  std::string spelled;
  std::string literal;
  switch (type) {
    case EdmType::string:
      return text();
    case EdmType::binary: {
      Sample sample{type,
                    std::string(one_of(std::array{0, 99, 100, 210}), below(2) ? '\0' : '\xFF')};
      for (std::size_t left = 1 + below(2); left > 0; --left)
        sample.bytes += one_of(std::array{'\0', '\1', '\xEE', '\xF2', '\xFF'});
      for (const unsigned char byte : sample.bytes) literal += fmt::format("{:02x}", byte);
      return {type, sample.bytes, "X'" + literal + "'"};
    }
    case EdmType::boolean:
      literal = spelled = below(8) == 0 ? "true" : "false";
      break;
    case EdmType::int32:
      literal = spelled = is_extreme ? one_of(std::array{"-2147483648", "2147483647"}) : small;
      break;
    case EdmType::int64:
      spelled = is_extreme ? one_of(std::array{"-9223372036854775807", "9007199254740993"}) : small;
      literal = spelled + "L";
      break;
    case EdmType::float64:
      literal = spelled = small + one_of(std::array{".0", ".5"});
      if (is_extreme) {
        spelled = one_of(std::array{"NaN", "Infinity", "-Infinity", "5e-324", "9007199254740992"});
        literal = one_of(std::array{"-0.0", "1e308", "9007199254740993L"});
      }
      break;
    case EdmType::datetime:
      spelled = fmt::format("{}-01-01T00:00:00Z", 1900 + below(140));
      literal = "datetime'" + spelled + "'";
      break;
    case EdmType::guid:
      spelled = fmt::format("{:02x}000000-0000-0000-0000-0000000000ff", 255 - 5 * below(52));
      literal = "guid'" + spelled + "'";
      break;
  }
  return {type, parse_value(type, spelled).value(), literal};
}

RandomRows::Sample RandomRows::value_for(std::string_view property) {
  const bool is_stray = below(200) == 0;
  if (property == "text" && !is_stray) return text();
  if (property == "number" && !is_stray) return of_type(EdmType::float64);
  return of_type(static_cast<EdmType>(below(8)));
}

Entity RandomRows::row(const std::string& partition_key) {
  std::vector<Sample> values;
  values.reserve(indexable.size());
  std::vector<Property> properties;
  for (const std::string_view name : std::span(indexable).first(4)) {
    if (below(100) >= (name == "rare" ? 3 : 90)) continue;
    const Sample& value = values.emplace_back(value_for(name));
    properties.push_back({name, {value.type, value.bytes}});
  }
  return {partition_key, row_key(), {}, pack_properties(properties)};
}

std::string RandomRows::comparison(std::string_view property, const std::vector<Entity>& rows) {
  std::string literal = value_for(below(10) == 0 ? "mixed" : property).literal;
  if (property == "PartitionKey") literal = string_literal(partition_key());
  if (property == "RowKey" && below(10) > 0) literal = string_literal(row_key());
  if (property == "Timestamp" && !rows.empty())
    literal = "datetime'" + format_datetime(one_of(rows).timestamp) + "'";
  return fmt::format("{} {} {}", property,
                     one_of(std::array{"eq", "eq", "eq", "eq", "lt", "le", "gt", "ge", "ne"}),
                     literal);
}

std::string RandomRows::filter(const std::vector<Entity>& rows, std::size_t depth) {
  const std::size_t kind = below(depth == 0 ? 8 : 16);
  const std::string_view property = one_of(indexable);
  if (kind == 0) return comparison("PartitionKey", rows);
  if (kind < 3) return comparison(property, rows) + " and " + comparison(property, rows);
  if (kind < 8) return comparison(property, rows);
  const std::string first = "(" + filter(rows, depth - 1) + ")";
  if (kind == 8) return "not " + first;
  return first + (kind < 13 ? " and (" : " or (") + filter(rows, depth - 1) + ")";
}

}  // namespace lazulite::test
