#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "odata/filter/plan_class.h"

namespace lazulite {

// What a request does. Entity reads come first, in the order of PlanClass.
enum class Activity : std::uint8_t { point, row_range, partition_scan, table_scan, write, other };

inline constexpr std::size_t activity_count = 6;

constexpr Activity activity_of(PlanClass plan) { return static_cast<Activity>(plan); }
constexpr bool is_read(Activity activity) { return activity <= Activity::table_scan; }

inline std::string_view activity_name(Activity activity) {
  if (is_read(activity)) return plan_class_name(static_cast<PlanClass>(activity));
  return activity == Activity::write ? "write" : "other";
}

struct Totals {
  std::uint64_t requests = 0;
  std::uint64_t failures = 0;  // replies of 500 and above
  std::uint64_t rows_read = 0;
  std::uint64_t azure_rows_read = 0;
  std::uint64_t pages_spared = 0;  // that scans would have taken, beyond these requests
  std::uint64_t rows_returned = 0;
  std::chrono::nanoseconds time{};
  std::chrono::nanoseconds slowest{};

  void add(const Totals& more) {
    requests += more.requests;
    failures += more.failures;
    rows_read += more.rows_read;
    azure_rows_read += more.azure_rows_read;
    pages_spared += more.pages_spared;
    rows_returned += more.rows_returned;
    time += more.time;
    slowest = std::max(slowest, more.slowest);
  }
};

// Requests that differ only in their literals.
struct Traffic {
  std::string table;
  Activity activity = Activity::other;
  std::string shape;        // of a read
  std::string_view advice;  // static text
  Totals totals;
  std::optional<std::string> warning;  // the latest
  std::vector<std::string> indexes;    // of the latest request that used any
};

}  // namespace lazulite
