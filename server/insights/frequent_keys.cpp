#include "server/insights/frequent_keys.h"

namespace lazulite {
namespace {

constexpr std::size_t slot_count = 1024;
constexpr std::size_t probes_max = 8;

}  // namespace

void FrequentKeys::add(std::string_view key, std::uint64_t count) {
  if (slots_.empty()) {
    slots_.resize(slot_count + probes_max);
    keys_.resize(slots_.size());
  }
  const std::size_t hash = std::hash<std::string_view>{}(key);
  const std::size_t first = hash % slot_count;
  std::size_t weakest = first;
  for (std::size_t at = first; at < first + probes_max; ++at) {
    Slot& slot = slots_[at];
    if (slot.count == 0) {
      weakest = at;
      break;
    }
    if (slot.hash == hash) {
      slot.count += count;
      slot.credit += count;
      return;
    }
    if (slot.credit < slots_[weakest].credit) weakest = at;
  }
  // As in the Misra-Gries summary, a newcomer wears down the weakest key before it takes its place.
  if (slots_[weakest].credit > count) {
    slots_[weakest].credit -= count;
    return;
  }
  slots_[weakest] = {hash, count, count};
  keys_[weakest] = key;
}

void FrequentKeys::drain(const std::function<void(std::string_view, std::uint64_t)>& take) {
  for (std::size_t at = 0; at < slots_.size(); ++at) {
    if (slots_[at].count == 0) continue;
    take(keys_[at], slots_[at].count);
    slots_[at] = {};
  }
}

}  // namespace lazulite
