// When there is an index, and what a query then reads.

#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "odata/filter/type_mismatch.h"
#include "odata/model/text.h"
#include "storage/engine/engine.h"
#include "storage/index/advisor.h"
#include "storage/index/roster.h"
#include "storage/index/steps.h"
#include "storage/indexer.h"
#include "storage/inspect/check.h"
#include "storage/layers/layer_graph.h"
#include "storage/layers/stack_cursor.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"
#include "tests/support/stores.h"

namespace lazulite::test {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t row_count = 20'000;
const std::string long_start = "https://example.com/" + repeat("segment/", 40);

// Twenty partitions. `id` and `url` are unique and scattered.
Entity request(std::size_t number, std::string_view more = "") {
  const std::size_t id = number * 7919 % 1'000'003;
  return entity_with(fmt::format(R"("id":{},"url":"{}{}","kind":{},"speed":{}.5{})", id, long_start,
                                 id, number % 2, number % 100, more),
                     fmt::format("p{:02}", number / 1000), fmt::format("{:06}", number));
}

std::vector<Entity> requests(std::size_t first, std::size_t end, std::string_view more = "") {
  std::vector<Entity> rows;
  for (; first < end; ++first) rows.push_back(request(first, more));
  return rows;
}

void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  for (; !condition(); std::this_thread::sleep_for(1ms)) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("it never came to pass");
  }
}

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "none";
}

class Log {
 public:
  Log() {
    open();
    put_all(*store, "me", "log", requests(0, row_count));
  }

  void open(bool indexes_automatically = true) {
    store.emplace(folder.path, StoreOptions{.sync = Sync::lazy,
                                            .wall_clock = [this] { return now() + later.load(); },
                                            .indexes_automatically = indexes_automatically});
  }

  // As the server runs the first page of a query.
  ScanResult query(const std::string& filter, std::size_t top = 1000, const char* account = "me") {
    const Reader reader = store->read();
    const Table table = reader.find_table(account, "log").value();
    const Plan plan = make_plan(parse_filter(filter));
    ScanResult page =
        reader.scan(table.id, plan, {top, 1'000'000}, [](const auto&) { return true; });
    store->indexer().note_scan(account, table, plan, page, page.indexes);
    warning = find_type_mismatch(plan.residual);
    return page;
  }

  // Those that are ready.
  std::string indexes(const char* account = "me") {
    const Reader reader = store->read();
    std::string names;
    for (const IndexState& index :
         store->indexer().list(reader, account, reader.find_table(account, "log").value())) {
      if (index.stage == IndexState::Stage::ready) names += index.property + " ";
    }
    return std::string(trim(names));
  }

  void add(const std::string& property, const char* account = "me") {
    store->indexer().add(account, "log", property);
    wait_until([&] { return contains(indexes(account), property); });
  }

  void query_until_indexed(const std::string& filter) {
    wait_until([&] { return !query(filter).indexes.properties.empty(); });
  }

  std::vector<std::string> earned(const std::string& filter, std::size_t times) {
    const Reader reader = store->read();
    const Table table = reader.find_table("me", "log").value();
    const Plan plan = make_plan(parse_filter(filter));
    const ScanResult page =
        reader.scan(table.id, plan, {row_count, 1'000'000}, [](const auto&) { return true; });
    return advise(reader, table, {plan, page.rows_read, times * page.bytes_read}).properties;
  }

  Index stored(std::string_view property) {
    const Reader reader = store->read();
    const Stack stack = stack_of(reader.snapshot(), reader.find_table("me", "log").value().id);
    return *find_index(indexes_of(reader.snapshot(), stack.back()), property);
  }

  void fork(const char* to) {
    store->write([&](Transaction& transaction) { transaction.copy_account("me", to); });
  }

  const ScratchFolder folder;
  std::atomic<Ticks> later{};
  std::optional<Store> store;
  std::optional<std::string> warning;
};

using Names = std::vector<std::string>;

}  // namespace

TEST_CASE("an index is used where it is cheaper, and reads only what it proposes") {
  Log log;
  for (const char* property : {"id", "url", "kind", "speed", "RowKey", "Timestamp"})
    log.add(property);
  const auto last_times =
      "Timestamp gt datetime'" +
      format_datetime(scan_all(log.store->read(), "me", "log").end()[-4].timestamp) + "'";
  struct Case {
    std::string filter;
    Names indexes;
    std::size_t read;
  };
  for (const auto& [filter, indexes, read] : std::initializer_list<Case>{
           {"id eq 7919", {"id"}, 1},
           {"id eq -1", {"id"}, 0},
           {"url eq '" + long_start + "7919'", {"url"}, 1},
           {"url eq '" + long_start + "none'", {"url"}, 0},
           {"RowKey eq '012345'", {"RowKey"}, 1},
           {last_times, {"Timestamp"}, 3},
           {"speed gt 98 and speed lt 99", {"speed"}, 200},
           {"kind eq 1 and id eq 7919", {"id"}, 1},
           {"id eq 7919 or RowKey eq '000005' or PartitionKey eq 'p19x'", {"id", "RowKey"}, 2},
           {"PartitionKey eq 'p03' and speed eq 7.5", {"speed"}, 10},
           {"PartitionKey eq 'p03' and speed gt 50", {}, 1000},
           {"PartitionKey eq 'p03' and RowKey eq '003001' and kind eq 1", {}, 1},
           {"id eq 7919 or other eq 1", {}, row_count},
           {"not (id ne 7919)", {}, row_count},
           {"kind eq 1", {}, 2001}}) {
    CAPTURE(filter);
    const ScanResult page = log.query(filter);
    CHECK(page.indexes.properties == indexes);
    CHECK(page.rows_read == read);
  }
}

TEST_CASE("the rows that a scan would have read are estimated") {
  Log log;
  log.add("speed");
  CHECK(log.query("speed eq 7.5").rows_spanned == row_count);
  CHECK(log.query("PartitionKey eq 'p03' and speed eq 7.5").rows_spanned == 1000);
  for (const ScanResult& half :
       {log.query("speed eq 7.5", 100), log.query("PartitionKey ge 'p10' and speed eq 7.5")}) {
    CHECK(half.rows_spanned > 0.4 * row_count);
    CHECK(half.rows_spanned < 0.6 * row_count);
  }
  put_all(*log.store, "me", "log", requests(row_count - 5, row_count + 5));
  CHECK(log.query("speed eq 7.5").rows_spanned == row_count + 5);
}

TEST_CASE("values of another type far into the table bring the warning, without a scan") {
  Log log;
  put_all(*log.store, "me", "log", requests(0, 10, R"(,"version":1)"));
  put_all(*log.store, "me", "log", requests(10'000, row_count, R"(,"version":"two")"));
  log.add("version");
  const ScanResult page = log.query("version eq 1");
  CHECK(page.rows_returned == 10);
  CHECK(page.rows_read == 11);
  CHECK(contains(log.warning.value_or(""), "version holds Edm.String"));
}

TEST_CASE("an index is earned by scans that have cost as much, and that it would spare") {
  Log log;
  CHECK(log.earned("id eq 5", 2).empty());
  CHECK(log.earned("id eq 5", 4) == Names{"id"});
  CHECK(log.earned("kind eq 1 and id eq 5", 4) == Names{"id"});
  CHECK(log.earned("id eq 5 or speed gt 99", 4) == Names{"id", "speed"});
  CHECK(log.earned("RowKey lt '000100'", 4) == Names{"RowKey"});
  CHECK(log.earned("RowKey ge '019800' and id eq 5", 4) == Names{"id"});
  CHECK(log.earned("not (id ne 5)", 4).empty());
  CHECK(log.earned("kind eq 1", 4).empty());
  CHECK(log.earned("PartitionKey eq 'p03' and speed eq 7.5", 40).empty());
  CHECK(log.earned("PartitionKey eq 'p03' and speed eq 7.5", 80) == Names{"speed"});
  CHECK(log.earned("PartitionKey eq 'p03' and speed gt 95", 80).empty());
}

TEST_CASE("scans from before an index was ready earn no second one") {
  Log log;
  const Plan plan = make_plan(parse_filter("id eq 5 and speed eq 0.25"));
  const auto advice = [&] {
    const Reader reader = log.store->read();
    return advise(reader, reader.find_table("me", "log").value(), {plan, row_count, 1 << 30});
  };
  log.store->indexer().thread().stop();
  log.store->indexer().add("me", "log", "id");
  CHECK(advice().properties.empty());
  log.open();
  wait_until([&] { return log.indexes() == "id"; });
  CHECK(advice().properties.empty());
  CHECK(advice().is_served);
}

TEST_CASE("a condition that meets other types gives way to one that does not") {
  Log log;
  put_all(*log.store, "me", "log", requests(1, 2000, R"(,"score":1)"));
  put_all(*log.store, "me", "log", requests(18'000, row_count, R"(,"score":2)"));
  for (const char* property : {"score", "speed"}) log.add(property);
  CHECK(log.query("speed eq 0.25 or speed eq 7.5 and score gt 2.5").rows_read < 300);
}

TEST_CASE("polling a queue that has been drained comes to cost nothing") {
  Log log;
  put_all(*log.store, "me", "log", requests(0, 2000, R"(,"state":"pending")"));
  put_all(*log.store, "me", "log", requests(2000, row_count, R"(,"state":"done")"));
  log.add("state");
  put_all(*log.store, "me", "log", requests(0, 2000, R"(,"state":"done")"));
  CHECK(log.query("state eq 'pending'").indexes.dead_entries == 2000);
  wait_until([&] { return log.query("state eq 'pending'").indexes.dead_entries == 0; });
}

TEST_CASE("an automatic index lapses when it is idle, or when they are turned off") {
  Log log;
  log.add("url");
  log.query_until_indexed("id eq 5");
  log.query_until_indexed("speed eq 0.25");
  log.later = 6 * 24h;
  const DateTime before = log.stored("id").used;
  log.query("id eq 5");
  wait_until([&] { return log.stored("id").used > before; });

  log.later = 8 * 24h;
  log.open();
  wait_until([&] { return log.indexes() == "id url"; });
  log.open(false);
  wait_until([&] { return log.indexes() == "url"; });
}

TEST_CASE("a table has eight indexes, and an automatic one gives way to one that is asked for") {
  Log log;
  log.query_until_indexed("id eq 5");
  for (const char* property : {"a", "b", "c", "d", "e", "f", "g", "h"}) log.add(property);
  CHECK(log.indexes() == "a b c d e f g h");
  CHECK(contains(failure_of([&] { log.store->indexer().add("me", "log", "i"); }), "at most 8"));
  CHECK(log.store->read().find_table("me", "log").value().indexes.size() == 8);
}

TEST_CASE("an index that was asked for and has no room is listed as failed") {
  Log log;
  log.add("id");
  log.fork("me/saved");
  log.store->indexer().drop("me", "log", "id");
  for (const char* property : {"a", "b", "c", "d", "e", "f", "g", "h"}) log.add(property);
  const Reader reader = log.store->read();
  const auto states =
      log.store->indexer().list(reader, "me/saved", reader.find_table("me/saved", "log").value());
  CHECK(states.back().property == "id");
  CHECK(states.back().stage == IndexState::Stage::failed);
}

TEST_CASE("forks share an index, also those that are older than it") {
  Log log;
  log.fork("older");
  put_all(*log.store, "older", "log", requests(row_count, row_count + 3));
  log.add("id");
  log.fork("newer");
  put_all(*log.store, "newer", "log", requests(row_count, row_count + 3000));

  CHECK(log.query("id eq 7919", 1000, "newer").rows_read == 1);
  CHECK(log.query("id eq 7919", 1000, "older").rows_read == 4);
  wait_until([&] { return log.query("id eq 7919", 1000, "older").rows_read == 1; });

  log.store->indexer().drop("older", "log", "id");
  CHECK(log.query("id eq 7919").rows_read == 1);
}

TEST_CASE("rows that change again and again leave an index of bounded size, and a drop nothing") {
  Log log;
  log.add("Timestamp");
  const std::uint64_t built = log.stored("Timestamp").bytes();
  for (int round = 0; round < 8; ++round) put_all(*log.store, "me", "log", requests(0, row_count));
  wait_until([&] { return log.stored("Timestamp").bytes() < 2 * built; });
  log.store->write([](Transaction& transaction) { transaction.drop_table("me", "log"); });
  CHECK(entries_after_reclaiming(*log.store) == 0);
}

TEST_CASE("a build goes on after a restart, from where it was") {
  Log log;
  log.store->indexer().thread().stop();
  log.store->indexer().add("me", "log", "id");
  const Serial layer = log.store->read().find_table("me", "log").value().id;
  log.store->write(
      prepare_step(log.store->read().snapshot(), layer, log.stored("id"), false, 4096));
  const Index half_built = log.stored("id");
  CHECK(half_built.unbuilt_from.value() > "p00");
  CHECK(log.query("id eq 7919").rows_read == row_count);
  log.open();
  wait_until([&] { return log.indexes() == "id"; });
  CHECK(log.stored("id").id == half_built.id);
}

TEST_CASE("the check finds an index that is not its rows', and a query outlives a damaged one") {
  Log log;
  log.add("id");
  wait_until([&] { return log.stored("id").runs.size() == 1; });
  const Index index = log.stored("id");
  const auto harm = [&](const std::function<void(Batch&)>& change) {
    log.store.reset();
    Engine engine(Environment::open(log.folder.path), {}, {});
    Batch batch = engine.begin();
    change(batch);
    engine.commit(batch, engine.clock());
  };
  const auto pages = [&](const Snapshot& snapshot) {
    std::vector<std::string> keys;
    StackCursor cursor(snapshot, {&index.runs.front().id, 1});
    for (bool found = cursor.seek({&entry_space, 1}); found; found = cursor.next())
      keys.push_back(layer_key(index.runs.front().id, cursor.key()));
    return keys;
  };

  SECTION("an entry too many") {
    harm([&](Batch& batch) {
      batch.put(layer_key(index.tail, key_in(entry_space,
                                             "\x03"
                                             "abcd"
                                             "row")),
                {"\0", 1});
      batch.put(summary_key(index.tail), bytes_of(TailSummary{row_count, 1, type_bit(3)}));
    });
    CHECK(contains(failure_of([&] { check_folder(log.folder.path); }),
                   "its entries are not those of the rows"));
  }
  SECTION("a page missing") {
    harm([&](Batch& batch) { batch.erase(pages(batch.snapshot()).front()); });
    CHECK(contains(failure_of([&] { check_folder(log.folder.path); }), "the index of id"));
  }
  SECTION("a page that fails its checksum") {
    harm([&](Batch& batch) { batch.put_damaged(pages(batch.snapshot()).front()); });
    CHECK(contains(failure_of([&] { check_folder(log.folder.path); }), "the index of id"));
    log.open();
    CHECK(log.query("id eq 0").rows_returned == 1);
    log.query_until_indexed("id eq 0");
    log.store.reset();
    CHECK(check_folder(log.folder.path).entities == row_count);
  }
}

}  // namespace lazulite::test
