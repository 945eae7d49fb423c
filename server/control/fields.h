#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace lazulite {

// A 400 that says: 'field' problem.
[[noreturn]] void refuse_field(std::string_view field, std::string_view problem);

// Refuses a value that is missing or out of bounds.
double number_within(std::string_view field, std::optional<double> value, double least,
                     double most);

// For a request that takes no fields, so that one which was meant to matter is not ignored.
void refuse_any_field(std::string_view json);

// The fields of a small, flat JSON object. Empty text counts as {}, and a null as absent.
// Every member throws a 400 that names the field at fault.
class Fields {
 public:
  // Refuses a field that is repeated, or is not among `known`.
  Fields(std::string_view json, const std::vector<std::string_view>& known);

  bool has(std::string_view name) const { return values_.contains(name); }

  std::optional<std::string> text(std::string_view name) const;
  std::optional<bool> flag(std::string_view name) const;
  std::optional<double> number(std::string_view name, double least, double most) const;
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t least,
                                      std::int64_t most) const;

  // The place of the field's text among `choices`.
  std::optional<std::size_t> choice(std::string_view name,
                                    const std::vector<std::string_view>& choices) const;

 private:
  template <typename Type>
  std::optional<Type> find(std::string_view name, std::string_view expectation) const;

  // An array or an object is kept as a monostate, which no member accepts.
  std::map<std::string, std::variant<std::monostate, bool, double, std::string>, std::less<>>
      values_;
};

}  // namespace lazulite
