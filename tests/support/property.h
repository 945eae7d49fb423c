#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

// Property tests on RapidCheck, whose slow headers stay in one file. The seed is fixed;
// RC_PARAMS="seed=7 max_success=10000" tries other cases, and more of them.
namespace lazulite::test {

// Runs `property` on 100 cases, and prints the smallest one that fails.
bool holds(const std::function<void()>& property);

// The rest are for use inside a property.
void expect(bool condition, std::string_view what);

// From 0 up to, but without, `end`.
std::size_t draw(std::size_t end);
std::uint64_t draw_bits();

template <typename T>
T pick(std::initializer_list<T> choices) {
  return choices.begin()[draw(choices.size())];
}

// Text that may be in a key, from an alphabet with each length of UTF-8 and both sides of the
// place where its order differs from UTF-16's.
std::string draw_text(std::size_t characters_max);

}  // namespace lazulite::test
