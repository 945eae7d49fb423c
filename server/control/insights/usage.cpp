#include "server/control/insights/usage.h"

#include "odata/model/text.h"
#include "server/control/insights/keep_highest.h"

namespace lazulite {
namespace {

auto dearness(const Traffic& reads) {
  return std::tuple(reads.activity, reads.totals.azure_rows_read, reads.totals.requests);
}

}  // namespace

void Shapes::add(const Traffic& reads) {
  requests_[static_cast<std::size_t>(reads.activity)] += reads.totals.requests;
  const auto [known, is_new] =
      shapes_.try_emplace({to_lower(reads.table), reads.activity, reads.shape}, reads);
  if (is_new) return;
  known->second.totals.add(reads.totals);
  if (!reads.indexes.empty()) known->second.indexes = reads.indexes;
  if (reads.warning) known->second.warning = reads.warning;
}

void Shapes::trim() {
  keep_highest(shapes_, shapes_max, [](const Traffic& reads) {
    return std::pair(reads.warning.has_value(), dearness(reads));
  });
}

std::vector<Traffic> Shapes::dearest_first() const {
  std::vector<Traffic> shapes;
  shapes.reserve(shapes_.size());
  for (const auto& [key, reads] : shapes_) shapes.push_back(reads);
  std::ranges::stable_sort(shapes, std::greater{}, dearness);
  return shapes;
}

void Timeline::add(const Traffic& traffic, std::chrono::sys_seconds second) {
  if (!first_request) first_request = second;
  transactions += traffic.totals.requests - traffic.totals.failures + traffic.totals.pages_spared;
  // If the clock has stepped back, the last second lasts until it has caught up.
  if (seconds.empty() || seconds.back().time < second) seconds.push_back({second});
  while (seconds.front().time <= second - span) seconds.pop_front();
  seconds.back().requests[static_cast<std::size_t>(traffic.activity)] += traffic.totals.requests;
  seconds.back().failures += traffic.totals.failures;
}

}  // namespace lazulite
