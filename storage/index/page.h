#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "odata/model/value.h"

namespace lazulite {

// What an entry says. The numbers are part of the storage format.
enum class Mark : std::uint8_t {
  added,    // the row has this value, and the older runs do not say so
  present,  // the row has it, whatever they say
  removed,
};

// The one mark that stands for both, if any is needed.
inline std::optional<Mark> combine(Mark older, Mark newer) {
  if (newer != Mark::removed) return older == Mark::added ? Mark::added : Mark::present;
  if (older == Mark::added) return std::nullopt;
  return Mark::removed;
}

// Of the entries before some place in a run.
struct EntryCount {
  std::uint64_t all = 0;
  std::uint64_t removed = 0;
};

// Neighbouring entries of a run, as one value that has passed its checksum: a header, the end and
// the mark of each entry, the start that they share, and the rest of each.
class Page {
 public:
  struct Header {
    EntryCount before;
    std::uint32_t entries = 0;
    std::uint32_t prefix_bytes = 0;
  };
  using Slot = std::uint16_t;
  static constexpr unsigned mark_shift = 14;

  Page() = default;
  explicit Page(std::string_view bytes)
      : header_(load<Header>(bytes.data())),
        slots_(bytes.data() + sizeof(Header)),
        suffixes_(slots_ + size() * sizeof(Slot) + header_.prefix_bytes) {}

  std::size_t size() const { return header_.entries; }
  std::string_view prefix() const { return {suffixes_ - header_.prefix_bytes, suffixes_}; }
  std::string_view suffix(std::size_t place) const {
    return {suffixes_ + (place == 0 ? 0 : end_of(place - 1)), suffixes_ + end_of(place)};
  }
  std::size_t suffix_bytes() const { return end_of(size() - 1); }
  Mark mark(std::size_t place) const { return static_cast<Mark>(slot(place) >> mark_shift); }

  // The first entry that is not below `entry`, which is not above the last.
  std::size_t lower_bound(std::string_view entry) const {
    if (!entry.starts_with(prefix())) return 0;
    entry.remove_prefix(prefix().size());
    std::size_t low = 0;
    for (std::size_t high = size() - 1; low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (suffix(middle) < entry) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  EntryCount count_before(std::size_t place) const {
    EntryCount count{header_.before.all + place, header_.before.removed};
    while (place-- > 0) count.removed += mark(place) == Mark::removed ? 1 : 0;
    return count;
  }

 private:
  Slot slot(std::size_t place) const { return load<Slot>(slots_ + place * sizeof(Slot)); }
  std::size_t end_of(std::size_t place) const { return slot(place) & ((1U << mark_shift) - 1); }

  Header header_;
  const char* slots_ = nullptr;
  const char* suffixes_ = nullptr;
};

}  // namespace lazulite
