#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lazulite {

// The file is mapped without the system's read-ahead, which would fetch most of a megabyte for each
// point read. So a walk asks for its own.

// Whether reading these mapped bytes needs no disk. A yes may be a few seconds old.
bool is_cached(const char* bytes);

class ReadAhead {
 public:
  // To be told where the walk is about to read.
  void before(const char* bytes);

 private:
  const char* start_ = nullptr;  // of what has been asked for
  const char* end_ = nullptr;
  std::size_t window_ = 0;
  std::optional<std::uint16_t> period_;  // the clock is too slow to read for each page
};

}  // namespace lazulite
