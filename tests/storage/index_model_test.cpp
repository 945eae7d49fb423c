// Queries through indexes against brute force, while everything that can change does.
// LAZULITE_SOAK tries more seeds.

#include <fmt/format.h>

#include "odata/filter/type_mismatch.h"
#include "odata/model/text.h"
#include "storage/index/roster.h"
#include "storage/index/steps.h"
#include "storage/indexer.h"
#include "storage/inspect/check.h"
#include "tests/support/catch.h"
#include "tests/support/random_rows.h"
#include "tests/support/stores.h"

namespace lazulite::test {
namespace {

constexpr std::array<const char*, 3> accounts{"main", "fork", "saved"};

struct Answer {
  std::vector<std::string> keys;
  std::optional<std::string> warning;  // the first
};

Answer brute_force(const std::vector<Entity>& rows, const std::string& text, const Plan& plan) {
  const Filter filter = parse_filter(text);
  const Filter residual = plan.residual;
  Answer answer;
  bool is_first = true;
  for (const Entity& row : rows) {
    const std::string key = sort_key(row.partition_key, row.row_key);
    if (std::ranges::none_of(plan.ranges, [&](const auto& range) { return range.contains(key); }))
      continue;
    if (filter.matches(row.view())) answer.keys.push_back(key);
    if (std::exchange(is_first, false) ||
        (!residual.has_mismatch() && residual.judge(row.view()).is_doubtful))
      residual.note_mismatches(row.view());
  }
  answer.warning = find_type_mismatch(residual);
  return answer;
}

// The indexer's thread is stopped, and its steps are taken here, at random moments.
class Trial {
 public:
  explicit Trial(unsigned seed) : random_(seed) {
    open();
    for (const char* account : accounts) put_all(*store_, account, "rows", {});
    for (int left = 30; left > 0; --left) write("main", false);
  }

  void play(int moves) {
    for (; moves > 0; --moves) {
      const char* account = random_.below(2) == 0 ? "main" : random_.one_of(accounts);
      const std::size_t move = random_.below(100);
      if (move < 35) {
        write(account, true);
      } else if (move < 70) {
        step();
      } else if (move < 76) {
        store_->indexer().add(account, "rows", std::string(random_.one_of(RandomRows::indexable)));
      } else if (move < 77) {
        drop(account);
      } else if (move < 80) {
        copy(account, random_.one_of(accounts));
      } else if (move < 81) {
        kill_and_check();
      } else {
        query(account);
      }
    }
    kill_and_check();
  }

  std::size_t pages_by_index = 0;
  std::size_t warnings_by_index = 0;
  std::size_t merges_under_way = 0;

 private:
  void open() {
    store_.emplace(folder_.path, StoreOptions{.sync = Sync::lazy, .generation_bytes = 256 << 10});
    store_->indexer().thread().stop();
  }

  void kill_and_check() {
    held_step_ = nullptr;
    store_.reset();
    check_folder(folder_.path);
    open();
  }

  void write(const char* account, bool also_removes) {
    const std::string partition_key = random_.partition_key();
    std::vector<Entity> rows(1 + random_.below(150));
    for (Entity& row : rows) row = random_.row(partition_key);
    const auto kind = also_removes
                          ? random_.one_of(std::array{Write::Kind::replace, Write::Kind::merge,
                                                      Write::Kind::remove})
                          : Write::Kind::replace;
    store_->write([&](Transaction& transaction) {
      for (const Entity& row : rows)
        transaction.apply(account, "rows", std::array{Write{kind, row}});
    });
  }

  void drop(const char* account) {
    const auto asked_for = store_->read().find_table(account, "rows").value().indexes;
    if (!asked_for.empty()) store_->indexer().drop(account, "rows", random_.one_of(asked_for));
  }

  void copy(const char* from, const char* to) {
    store_->write([&](Transaction& transaction) { transaction.copy_account(from, to); });
  }

  // Other moves come between a step's reading and its commit.
  void step() {
    for (std::size_t left = 1 + random_.below(12); left > 0; --left) {
      if (held_step_) store_->write(std::exchange(held_step_, nullptr));
      const Reader reader = store_->read();
      std::vector<std::pair<Serial, Index>> all;
      for_each_index(reader.snapshot(), [&](Serial layer, const Index& index) {
        if (index.unbuilt_from || index.runs.size() > 1) all.emplace_back(layer, index);
      });
      if (all.empty()) return;
      const auto& [layer, index] = random_.one_of(all);
      merges_under_way += index.parts().size() - index.runs.size() - 1;
      held_step_ = random_.below(20) == 0
                       ? prepare_clearing(layer, index)
                       : prepare_step(reader.snapshot(), layer, index, random_.below(4) == 0,
                                      random_.one_of(std::array{8 << 10, 32 << 10, 256 << 10}));
    }
  }

  void query(const char* account) {
    const Reader reader = store_->read();
    const std::vector<Entity> rows = scan_all(reader, account, "rows");
    for (int left = 12; left > 0; --left) {
      const std::string text = random_.filter(rows, 2);
      Plan plan = make_plan(parse_filter(text));
      if (random_.below(5) == 0) {  // as a SAS does
        plan.ranges =
            intersect(plan.ranges, {{sort_key(random_.partition_key(), random_.row_key())}});
        plan.ranges = intersect(plan.ranges, {{"", sort_key("\uE000", random_.row_key())}});
      }
      const Answer expected = brute_force(rows, text, plan);
      const Answer found = all_pages(reader, account, plan, expected.keys.size());
      CAPTURE(printable(text));
      REQUIRE(found.keys.size() == expected.keys.size());
      REQUIRE(std::ranges::equal(found.keys, expected.keys));
      REQUIRE(found.warning.value_or("") == expected.warning.value_or(""));
    }
  }

  Answer all_pages(const Reader& reader, const char* account, Plan plan, std::size_t matches) {
    const TableId table = reader.find_table(account, "rows").value().id;
    ScanLimits limits{
        std::max(matches / 10, random_.one_of(std::array<std::size_t, 3>{1, 5, 1000})),
        random_.one_of(std::array<std::size_t, 3>{400, 2500, 1'000'000})};
    Answer answer;
    for (;; limits.is_first = false) {
      const Plan fresh = plan;
      const ScanResult page = reader.scan(table, fresh, limits, [&](const EntityView& entity) {
        answer.keys.push_back(sort_key(entity.partition_key, entity.row_key));
        return true;
      });
      const bool is_by_index = !page.indexes.properties.empty();
      pages_by_index += is_by_index ? 1 : 0;
      if (!answer.warning && (answer.warning = find_type_mismatch(fresh.residual)) && is_by_index)
        ++warnings_by_index;
      REQUIRE_FALSE(page.indexes.is_damaged);
      if (!page.next) return answer;
      const std::string next = sort_key(page.next->partition_key, page.next->row_key);
      REQUIRE(next > plan.ranges.front().begin);
      plan.ranges = intersect(plan.ranges, {{next}});
    }
  }

  RandomRows random_;
  const ScratchFolder folder_;
  std::optional<Store> store_;
  IndexStep held_step_;
};

}  // namespace

TEST_CASE("indexes give a scan's rows and warning, through writes, builds, forks and kills") {
  std::array<std::size_t, 3> seen{};
  const unsigned seeds = std::getenv("LAZULITE_SOAK") != nullptr ? 60 : 4;
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    trial.play(500);
    seen = {seen[0] + trial.pages_by_index, seen[1] + trial.warnings_by_index,
            seen[2] + trial.merges_under_way};
  }
  CAPTURE(seen[0], seen[1], seen[2]);
  CHECK(std::ranges::min(seen) > 10);
}

}  // namespace lazulite::test
