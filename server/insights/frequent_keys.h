#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lazulite {

// Counts keys in a fixed number of slots. A count is never too high. It is exact up to some
// hundreds of different keys; among more, rare keys make room and frequent ones stay.
class FrequentKeys {
 public:
  // `count` is at least 1.
  void add(std::string_view key, std::uint64_t count);

  // Hands over the counts, and starts again.
  void drain(const std::function<void(std::string_view key, std::uint64_t count)>& take);

 private:
  struct Slot {
    std::size_t hash = 0;
    std::uint64_t count = 0;   // 0 in a free slot
    std::uint64_t credit = 0;  // the count, less what other keys have found no room for
  };

  std::vector<Slot> slots_;
  std::vector<std::string> keys_;  // apart, as counting a known key does not touch them
};

}  // namespace lazulite
