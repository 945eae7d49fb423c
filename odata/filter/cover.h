#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "odata/filter/filter.h"

namespace lazulite {

// Comparisons of one property, which must all hold.
using PropertyTest = std::span<const Comparison* const>;

// A cover of a filter is a set of tests of which every row that may match passes at least one.
// This finds the cheapest. `cover_of(test)` gives an optional Cover, which has a `cost` and can
// `add` another. A `not` has none, as it also matches the rows that lack a property.
template <typename Cover, typename CoverOf>
std::optional<Cover> cheapest_cover(const Filter& filter, const CoverOf& cover_of) {
  using Kind = Filter::Kind;
  if (filter.kind == Kind::negation) return std::nullopt;
  if (filter.kind == Kind::comparison) {
    const Comparison* alone = &filter.comparison;
    return cover_of(PropertyTest(&alone, 1));
  }
  if (filter.kind == Kind::any_of) {
    Cover all;
    for (const Filter& operand : filter.operands) {
      auto one = cheapest_cover<Cover>(operand, cover_of);
      if (!one) return std::nullopt;
      all.add(std::move(*one));
    }
    return all;
  }
  std::optional<Cover> best;
  const auto consider = [&](std::optional<Cover> cover) {
    if (cover && (!best || cover->cost < best->cost)) best = std::move(cover);
  };
  std::vector<const Comparison*> comparisons;
  for (const Filter& operand : filter.operands) {
    if (operand.kind == Kind::comparison) {
      comparisons.push_back(&operand.comparison);
    } else {
      consider(cheapest_cover<Cover>(operand, cover_of));
    }
  }
  std::ranges::sort(comparisons, {}, &Comparison::name);
  for (auto first = comparisons.begin(); first != comparisons.end();) {
    const auto end = std::find_if(first, comparisons.end(), [&](const Comparison* other) {
      return other->name != (*first)->name;
    });
    consider(cover_of(PropertyTest(first, end)));
    first = end;
  }
  return best;
}

}  // namespace lazulite
