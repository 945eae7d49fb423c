#include "storage/index/advisor.h"

#include "storage/index/roster.h"
#include "storage/layers/layer_graph.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"

#include <map>
#include <random>

namespace lazulite {
namespace {

constexpr std::size_t scans_per_build = 3;
constexpr std::size_t sample_rows = 4096;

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

// How many rows pass each test of a filter, of those spread over a scan like the latest.
class Sample {
 public:
  Sample(const Reader& reader, const Table& table, const CostlyScans& scans) {
    cheapest_cover<Choice>(scans.plan.residual, [this](PropertyTest test) {
      tests_[test.front()].comparisons.assign(test.begin(), test.end());
      return std::optional(Choice());
    });
    const std::size_t stride = scans.rows_read / sample_rows + 1;
    // By chance, as data often repeats at a fixed distance.
    std::minstd_rand random;
    counts_ = reader.scan(table.id, {scans.plan.ranges}, {scans.rows_read, SIZE_MAX},
                          [&](const EntityView& row) {
                            if (random() % stride == 0) take(row);
                            return true;
                          });
  }

  bool is_empty() const { return taken_ == 0; }
  double rows_in(std::size_t bytes) const {
    return static_cast<double>(bytes) * static_cast<double>(counts_.rows_read) /
           static_cast<double>(counts_.bytes_read);
  }
  double share_passing(PropertyTest test) const {
    return static_cast<double>(tests_.at(test.front()).passed) / static_cast<double>(taken_);
  }

 private:
  struct Test {
    std::vector<const Comparison*> comparisons;
    std::size_t passed = 0;
  };

  void take(const EntityView& row) {
    ++taken_;
    const auto holds = [&](const Comparison* comparison) { return comparison->holds(row); };
    for (auto& [first, test] : tests_)
      test.passed += std::ranges::all_of(test.comparisons, holds) ? 1 : 0;
  }

  std::map<const Comparison*, Test> tests_;
  std::size_t taken_ = 0;
  ScanCounts counts_;
};

class Advisor {
 public:
  Advisor(const Reader& reader, const Table& table, const CostlyScans& scans)
      : reader_(reader),
        table_(table),
        scans_(scans),
        stack_(stack_of(reader.snapshot(), table.id)),
        paid_bytes_(scans.bytes_read / scans_per_build) {}

  Advice advise() const {
    const auto names = scans_.plan.residual.names();
    if (std::ranges::any_of(names, std::bind_front(&Advisor::is_being_built, this)))
      return {.is_served = true};
    const auto is_paid_for = std::bind_front(&Advisor::is_paid_for, this);
    if (std::ranges::none_of(names, is_paid_for)) return {};
    if (has_become_cheap()) return {.is_served = true};
    const auto choice = cheapest_choice();
    if (!choice || choice->work() > static_cast<double>(scans_.rows_read) / 2 ||
        choice->properties.size() > indexes_per_table_max ||
        !std::ranges::all_of(choice->properties, is_paid_for))
      return {};
    return {{choice->properties.begin(), choice->properties.end()}};
  }

 private:
  template <typename Layers>
  std::size_t bytes_in(const Layers& layers) const {
    std::size_t bytes = 0;
    for (const Serial layer : layers)
      bytes +=
          reader_.snapshot().estimate_bytes(layer_key(layer, {&row_space, 1}), paid_bytes_ + 1);
    return bytes;
  }

  bool is_being_built(std::string_view property) const {
    return std::ranges::any_of(stack_, [&](Serial layer) {
      const Indexes indexes = indexes_of(reader_.snapshot(), layer);
      const Index* index = find_index(indexes, property);
      return index != nullptr && index->unbuilt_from;
    });
  }

  bool is_paid_for(std::string_view property) const {
    const auto lacking = layers_lacking(reader_.snapshot(), table_.id, property);
    return !lacking.empty() && bytes_in(lacking) <= paid_bytes_;
  }

  bool has_become_cheap() const {
    const std::size_t rows = scans_.rows_read;
    const ScanResult again = reader_.scan(table_.id, scans_.plan, {rows, 16 * rows},
                                          [](const EntityView&) { return true; });
    return !again.indexes.properties.empty() && again.rows_read < rows / 2;
  }

  std::optional<Choice> cheapest_choice() const {
    const Sample sample(reader_, table_, scans_);
    if (sample.is_empty()) return std::nullopt;
    const auto scanned = static_cast<double>(scans_.rows_read);
    const double table_rows = sample.rows_in(bytes_in(stack_));
    return cheapest_cover<Choice>(scans_.plan.residual, [&](PropertyTest test) {
      const double share = sample.share_passing(test);
      const std::string& property = test.front()->name;
      if (test.front()->field == Comparison::Field::partition_key)
        return std::optional(Choice({}, share * scanned));
      const bool is_equality = std::ranges::any_of(
          test, [](const Comparison* comparison) { return comparison->op == Operator::eq; });
      const double work =
          share * scanned * work_per_candidate + (is_equality ? 0 : share * table_rows + 1);
      const bool is_there = layers_lacking(reader_.snapshot(), table_.id, property).empty();
      return std::optional(Choice(is_there ? std::set<std::string>() : std::set{property}, work));
    });
  }

  const Reader& reader_;
  const Table& table_;
  const CostlyScans& scans_;
  const Stack stack_;
  const std::size_t paid_bytes_;
};

}  // namespace

Advice advise(const Reader& reader, const Table& table, const CostlyScans& scans) {
  return Advisor(reader, table, scans).advise();
}

}  // namespace lazulite
