// Planned scans against brute force, and what they cost.

#include <fmt/format.h>

#include "tests/support/catch.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"
#include "tests/support/stores.h"

namespace lazulite::test {
namespace {

using Keys = std::vector<std::pair<std::string, std::string>>;

// One entity for each pair of the keys.
class Grid {
 public:
  explicit Grid(std::vector<std::string> keys) : keys(std::move(keys)) {
    std::vector<Entity> entities;
    for (const auto& partition : this->keys) {
      for (const auto& row : this->keys) {
        const auto n = entities.size() % 4;
        entities.push_back(entity_with(n == 3 ? "" : fmt::format("\"n\":{}", n), partition, row));
      }
    }
    put_all(store_, "acc", "grid", entities);
    std::ranges::sort(entities, {}, [](const Entity& entity) {
      return std::pair(utf16(entity.partition_key), utf16(entity.row_key));
    });
    entities_ = std::move(entities);
  }

  Keys brute_force(const Filter& filter) const {
    Keys found;
    for (const Entity& entity : entities_) {
      if (filter.matches(entity.view())) found.emplace_back(entity.partition_key, entity.row_key);
    }
    return found;
  }

  ScanResult scan(const Plan& plan, ScanLimits limits, Keys& found) const {
    const Reader reader = store_.read();
    return reader.scan(reader.find_table("acc", "grid").value().id, plan, limits,
                       [&](const EntityView& entity) {
                         found.emplace_back(entity.partition_key, entity.row_key);
                         return true;
                       });
  }

  Keys all_pages(Plan plan, ScanLimits limits) const {
    Keys found;
    for (std::size_t pages = 0; pages <= entities_.size(); ++pages) {
      const ScanResult page = scan(plan, limits, found);
      expect(page.rows_returned <= limits.rows, "a page keeps to its limit");
      if (!page.next) return found;
      plan.ranges =
          intersect(plan.ranges, {{sort_key(page.next->partition_key, page.next->row_key)}});
    }
    expect(false, "every page makes progress");
    return found;
  }

  const std::vector<std::string> keys;

 private:
  Store store_{std::nullopt};
  std::vector<Entity> entities_;
};

const Grid& awkward_grid() {
  static const Grid grid({"", " ", "a", "a ", "aa", "b", "\uE000", "\U00010000", repeat("a", 493),
                          repeat("a", 494), repeat("a", 1000)});
  return grid;
}

// A stored key, or one beside it that may not be storable.
std::string draw_literal(const Grid& grid) {
  std::string key = grid.keys[draw(grid.keys.size())];
  if (draw(3) == 0) key += pick<std::string>({{'\0'}, {'\0', 'a'}, "\x01", " ", "a", "\uFFFF"});
  return "'" + key + "'";
}

std::string draw_filter(const Grid& grid, std::size_t depth) {
  const std::size_t kind = draw(depth == 0 ? 6 : 16);
  const std::string op = pick({" eq ", " eq ", " ne ", " lt ", " le ", " gt ", " ge "});
  const std::string key = pick({"PartitionKey", "RowKey"});
  if (kind == 0) return pick<std::string>({"n" + op + "1", key + op + "1", "true", "false"});
  if (kind == 1) return draw_literal(grid) + op + key;
  if (kind < 6) return key + op + draw_literal(grid);
  std::string filter = "(" + draw_filter(grid, depth - 1) + ")";
  if (kind < 8) return "not " + filter;
  for (std::size_t more = 1 + draw(2); more > 0; --more) {
    filter.append(kind < 12 ? " and (" : " or (").append(draw_filter(grid, depth - 1)) += ')';
  }
  return filter;
}

void expect_same_as_brute_force(const Grid& grid, const std::string& text, ScanLimits limits) {
  const Filter filter = parse_filter(text);
  expect(grid.all_pages(make_plan(filter), limits) == grid.brute_force(filter), text);
}

template <typename Term>
std::string any_of(std::size_t count, const Term& term) {
  std::string filter = "(false";
  for (std::size_t n = 0; n < count; ++n) filter += " or " + term(n);
  return filter + ")";
}

const Grid& numbered_grid() {
  static const Grid grid([] {
    std::vector<std::string> keys(30);
    for (std::size_t n = 0; n < keys.size(); ++n) keys[n] = fmt::format("{:03}", n);
    return keys;
  }());
  return grid;
}

std::string every(std::size_t step, std::size_t count, std::string_view key) {
  return any_of(count, [&](std::size_t n) { return fmt::format("{} eq '{:03}'", key, n * step); });
}

std::string pairs(std::size_t count, std::size_t row_step) {
  return any_of(count, [&](std::size_t n) {
    return fmt::format("PartitionKey eq '{:03}' and RowKey eq '{:03}'", n / 8, n * row_step % 30);
  });
}

}  // namespace

TEST_CASE("a planned scan finds what brute force does, however it is paged") {
  const Grid& grid = awkward_grid();
  CHECK(holds([&] {
    for (int left = 20; left > 0; --left) {
      expect_same_as_brute_force(
          grid, draw_filter(grid, 3),
          {pick<std::size_t>({1, 2, 7, 1000}), pick<std::size_t>({1, 20, 1'000'000})});
    }
  }));
}

TEST_CASE("a filter too large to plan exactly is widened, and still finds the right rows") {
  const Grid& grid = numbered_grid();
  const auto long_partition =
      fmt::format("(PartitionKey eq '004' or PartitionKey eq '{}')", repeat("0", 30'000));
  for (const auto& text : {every(2, 400, "PartitionKey") + " and " + every(3, 400, "RowKey"),
                           long_partition + " and " + every(2, 400, "RowKey"),
                           pairs(200, 7) + " and " + pairs(200, 11), "not " + pairs(200, 7)}) {
    CAPTURE(text.substr(0, 200));
    const Filter filter = parse_filter(text);
    const Plan plan = make_plan(filter);
    CHECK_FALSE(plan.residual.is_always_true());
    const Keys found = grid.all_pages(plan, {7, 1'000'000});
    CHECK_FALSE(found.empty());
    CHECK(found == grid.brute_force(filter));
  }
}

TEST_CASE("a query reads only the rows that its keys allow") {
  for (const auto& [text, rows_read] : std::initializer_list<std::pair<std::string, std::size_t>>{
           {"PartitionKey eq '005' and RowKey eq '007'", 1},
           {"'005' eq PartitionKey and RowKey gt '009' and '020' gt RowKey and n eq 1", 10},
           {"PartitionKey eq '005' and not (RowKey lt '025')", 5},
           {"PartitionKey eq '005' and n eq 1", 30},
           {"PartitionKey ge '028'", 60},
           {"PartitionKey eq '001' or PartitionKey eq '020'", 60},
           {every(2, 10, "PartitionKey") + " and " + every(3, 10, "RowKey"), 100},
           {pairs(200, 7), 200},
           {"PartitionKey eq '001' and PartitionKey eq '002'", 0},
           {"false", 0},
           {"n eq 1", 900}}) {
    CAPTURE(text.substr(0, 200));
    Keys found;
    const Plan plan = make_plan(parse_filter(text));
    CHECK(numbered_grid().scan(plan, {1000, 1'000'000}, found).rows_read == rows_read);
  }
}

TEST_CASE("a token names the next match, and a full last page has none") {
  const Plan plan = make_plan(parse_filter("PartitionKey eq '000' and n eq 1"));
  Keys found;
  CHECK(numbered_grid().scan(plan, {2, 1000}, found).next.value().row_key == "009");
  CHECK_FALSE(numbered_grid().scan(plan, {8, 1000}, found).next.has_value());
}

}  // namespace lazulite::test
