#include "storage/tree/page_cache.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "platform/memory.h"

namespace lazulite {
namespace {

using platform::page_group_bytes;

constexpr std::size_t window_max = 4 << 20;
constexpr std::chrono::seconds memory_time{4};

// Asking the system costs a tenth of a request. Each entry has a group's number, a count of
// periods of `memory_time` in 16 bits, and the group's cached pages in 16 bits.
std::array<std::atomic<std::uint64_t>, 8192> known_groups;

std::size_t offset_in_group(const char* bytes) {
  return reinterpret_cast<std::uintptr_t>(bytes) % page_group_bytes;
}

std::uint16_t present_period() {
  return static_cast<std::uint16_t>(std::chrono::steady_clock::now().time_since_epoch() /
                                    memory_time);
}

bool is_cached(const char* bytes, std::uint16_t period) {
  const std::uint64_t group = reinterpret_cast<std::uintptr_t>(bytes) / page_group_bytes;
  const std::uint64_t label = (group << 16 | period) << 16;
  const std::uint64_t page = std::uint64_t{1}
                             << offset_in_group(bytes) / platform::small_page_bytes;

  auto& known = known_groups[group % known_groups.size()];
  if ((known.load(std::memory_order_relaxed) & (~std::uint64_t{0xFFFF} | page)) == (label | page))
    return true;
  const std::uint16_t pages = platform::cached_pages(bytes - offset_in_group(bytes));
  known.store(label | pages, std::memory_order_relaxed);
  return (pages & page) != 0;
}

}  // namespace

bool is_cached(const char* bytes) { return is_cached(bytes, present_period()); }

void ReadAhead::before(const char* bytes) {
  if (bytes >= start_ && bytes < end_) {
    // The disk stays one window ahead, which grows for as long as the walk follows the file.
    if (bytes < end_ - window_) return;
    window_ = std::min(2 * window_, window_max);
  } else {
    if (!period_) period_ = present_period();
    if (is_cached(bytes, *period_)) return;
    start_ = end_ = bytes - offset_in_group(bytes);
    window_ = page_group_bytes;
  }
  platform::fetch_pages(end_, window_);
  end_ += window_;
}

}  // namespace lazulite
