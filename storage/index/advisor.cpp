#include "storage/index/advisor.h"

#include "storage/index/roster.h"
#include "storage/layers/layer_graph.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

constexpr std::size_t scans_per_build = 3;
constexpr std::size_t sample_rows = 512;
constexpr std::size_t sample_bytes_max = 4 << 20;

// Scans have stayed costly with the indexes that there are, so one that adds none comes last.
struct Choice {
  Choice() = default;
  Choice(std::set<std::string> lacking, double work)
      : properties(std::move(lacking)), cost(properties.empty(), work) {}

  double work() const { return cost.second; }
  void add(Choice&& other) {
    properties.merge(other.properties);
    cost = {properties.empty(), work() + other.work()};
  }

  std::set<std::string> properties;  // that have no index yet
  std::pair<bool, double> cost{true, 0};
};

struct Sample {
  std::vector<Entity> rows;
  std::size_t bytes = 0;
};

Sample first_rows(const Reader& reader, const Table& table, const KeyRanges& ranges) {
  Sample sample;
  reader.scan(table.id, {ranges}, {sample_rows, 16 * sample_rows}, [&](const EntityView& entity) {
    const Entity& row = sample.rows.emplace_back(
        Entity{std::string(entity.partition_key), std::string(entity.row_key), entity.timestamp,
               std::string(entity.properties.packed())});
    sample.bytes += row.partition_key.size() + row.row_key.size() + row.properties.size() + 1;
    return sample.bytes < sample_bytes_max;
  });
  return sample;
}

double share_passing(const Sample& sample, PropertyTest test) {
  const auto passing = std::ranges::count_if(sample.rows, [&](const Entity& row) {
    return std::ranges::all_of(
        test, [&](const Comparison* comparison) { return comparison->holds(row.view()); });
  });
  return static_cast<double>(passing) / static_cast<double>(sample.rows.size());
}

template <typename Layers>
std::size_t bytes_in(const Snapshot& snapshot, const Layers& layers, std::size_t enough) {
  std::size_t bytes = 0;
  for (const Serial layer : layers)
    bytes += snapshot.estimate_bytes(layer_key(layer, {&row_space, 1}), enough);
  return bytes;
}

}  // namespace

std::vector<std::string> indexes_earned(const Reader& reader, const Table& table,
                                        const CostlyScans& scans) {
  const Snapshot& snapshot = reader.snapshot();
  const Sample sample = first_rows(reader, table, scans.plan.ranges);
  if (sample.rows.empty()) return {};
  const std::size_t paid_bytes = scans.bytes_read / scans_per_build;
  const auto scanned = static_cast<double>(scans.rows_read);
  const double table_rows =
      static_cast<double>(bytes_in(snapshot, stack_of(snapshot, table.id), paid_bytes)) *
      static_cast<double>(sample.rows.size()) / static_cast<double>(sample.bytes);

  const auto choice = cheapest_cover<Choice>(scans.plan.residual, [&](PropertyTest test) {
    const double share = share_passing(sample, test);
    const std::string& property = test.front()->name;
    if (test.front()->field == Comparison::Field::partition_key)
      return std::optional(Choice({}, share * scanned));
    const bool is_equality = std::ranges::any_of(
        test, [](const Comparison* comparison) { return comparison->op == Operator::eq; });
    const double work =
        share * scanned * work_per_seek + (is_equality ? 0 : share * table_rows + 1);
    const bool is_there = layers_lacking(snapshot, table.id, property).empty();
    return std::optional(Choice(is_there ? std::set<std::string>() : std::set{property}, work));
  });
  if (!choice || choice->work() > scanned / 2 || choice->properties.size() > indexes_per_table_max)
    return {};
  for (const std::string& property : choice->properties) {
    if (bytes_in(snapshot, layers_lacking(snapshot, table.id, property), paid_bytes + 1) >
        paid_bytes)
      return {};
  }
  return {choice->properties.begin(), choice->properties.end()};
}

}  // namespace lazulite
