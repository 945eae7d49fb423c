#include "server/control/insights/table_size.h"

#include <algorithm>

namespace lazulite {
namespace {

constexpr std::size_t largest_max = 10;

// Azure bills a table 12 bytes, and its name in UTF-16.
std::int64_t own_billed_bytes(const Table& table) {
  return 12 + 2 * static_cast<std::int64_t>(table.name.size());
}

}  // namespace

TableSize measure_table(const Reader& reader, const Table& table) {
  TableSize total{.billed_bytes = own_billed_bytes(table)};
  auto& largest = total.largest;
  reader.for_each_partition(table.id, [&](std::string_view key, PartitionSize size) {
    total.rows += size.rows;
    total.billed_bytes += size.billed_bytes;
    ++total.partitions;
    if (largest.size() == largest_max) {
      if (size.billed_bytes <= largest.back().size.billed_bytes) return true;
      largest.pop_back();
    }
    const auto smaller = std::ranges::find_if(largest, [&](const TableSize::Partition& other) {
      return other.size.billed_bytes < size.billed_bytes;
    });
    largest.insert(smaller, {std::string(key), size});
    return true;
  });
  return total;
}

}  // namespace lazulite
