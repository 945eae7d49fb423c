// The store against a naive twin.

#include <fmt/format.h>

#include <map>

#include "storage/inspect/check.h"
#include "storage/tree/key_tree.h"
#include "tests/support/catch.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"
#include "tests/support/stores.h"

namespace lazulite::test {
namespace {

using Key = std::pair<std::u16string, std::u16string>;

struct Row {
  std::map<std::string, std::string> values;
  DateTime timestamp;

  bool operator==(const Row&) const = default;
};

Key key_of(const EntityView& entity) {
  return {utf16(entity.partition_key), utf16(entity.row_key)};
}

Row row_of(const EntityView& entity) {
  Row row{{}, entity.timestamp};
  for (const auto& [name, value] : entity.properties.to_vector()) {
    row.values[std::string(name)] = value.bytes;
  }
  return row;
}

// Keys that share a long start, and end near where the store cuts them into chunks.
std::vector<std::string> draw_keys(std::size_t bytes_before) {
  std::string start;
  if (const std::size_t chunks = pick({0, 0, 1, 1, 2, 6}); chunks > 0) {
    const std::size_t bytes = chunks * chunk_bytes - bytes_before % chunk_bytes;
    const std::size_t short_of_it = bytes - std::min(bytes, draw(5));
    start = repeat(pick({"語", "\uE000"}), short_of_it / 3) + repeat("x", short_of_it % 3);
  }
  std::vector<std::string> keys{start, start + draw_text(2), start + draw_text(2), draw_text(1)};
  if (draw(4) == 0) keys.push_back(repeat("\uFFFF", 1024));
  return keys;
}

// From none, through the size at which a record is cut into pieces, to 32-bit offsets.
std::string draw_properties() {
  std::string members = "\"odata.etag\":null";
  for (const char* name : {"a", "b", "c"}) {
    if (draw(2) == 0) continue;
    const auto bytes = pick<std::size_t>({0, 1, 1, 1, 4040, 8130, 32000}) + draw(40);
    members += fmt::format(R"(,"{}":"{}{}")", name, std::string(bytes, *name), draw(1000));
  }
  return entity_with(members).properties;
}

using Rows = std::map<Key, Row>;

class Twins {
 public:
  explicit Twins(std::optional<std::filesystem::path> folder)
      : folder_(std::move(folder)),
        partitions_(draw_keys(0)),
        rows_(draw_keys(partitions_.front().size() + 1)) {
    reopen();
    put_all(*store_, "first", "before", {entity_with("")});
    put_all(*store_, "0", "tested", {});
    put_all(*store_, "first", "after", {entity_with("")});
  }

  // With memtables so small that flushes are always under way.
  void reopen() {
    store_.emplace(folder_, StoreOptions{Sync::lazy, pick<std::size_t>({1, 20'000, 300'000})});
  }

  void act_at_random() {
    const std::string account = draw_account();
    const std::size_t choice = draw(40);
    if (choice < 9)
      return copy(account, choice < 6 ? std::to_string(++last_account_) : draw_account());
    if (choice < 12 && accounts_.size() > 1) return drop(account);
    if (choice == 12) return store_->flush();
    if (choice == 13) return settle(*store_);
    if (choice == 14) return compare();
    if (choice < 18 && folder_) return restart(choice == 15);
    if (choice == 18) return add_many_rows(account);
    write_at_random(account);
  }

  void compare() const {
    for (const auto& [account, rows] : accounts_) compare(account, rows);
  }

  // All but one account are dropped, and that is emptied row by row, or dropped too.
  void empty() {
    while (accounts_.size() > 1) drop(draw_account());
    const std::string account = draw_account();
    settle(*store_);
    std::vector<Write> removals;
    for (Entity& entity : scan_all(store_->read(), account, "tested")) {
      removals.push_back({Write::Kind::remove, std::move(entity), {Precondition::Kind::exists}});
    }
    const bool drops = draw(2) == 0;
    store_->write([&](Transaction& transaction) {
      if (drops) return transaction.drop_table(account, "tested");
      transaction.apply(account, "tested", removals);
    });
    expect(drops ? entries_after_reclaiming(*store_) == 4
                 : scan_all(store_->read(), account, "tested").empty(),
           "only the neighbours' rows and sizes are left");
  }

 private:
  std::string draw_account() const {
    return std::next(accounts_.begin(), static_cast<std::ptrdiff_t>(draw(accounts_.size())))->first;
  }

  // A fork, a snapshot or a reset.
  void copy(const std::string& from, const std::string& to) {
    store_->write([&](Transaction& transaction) { transaction.copy_account(from, to); });
    accounts_[to] = Rows(accounts_.at(from));
  }

  void drop(const std::string& account) {
    store_->write([&](Transaction& transaction) { transaction.drop_account(account); });
    accounts_.erase(account);
  }

  void restart(bool is_clean) {
    if (is_clean) store_->close();
    store_.reset();
    check_folder(folder_.value());
    reopen();
  }

  // More than folding takes in one step.
  void add_many_rows(const std::string& account) {
    std::vector<Entity> entities;
    for (std::size_t row = draw(500), end = row + 1200; row < end; ++row)
      entities.push_back(entity_with("", "many", std::to_string(row)));
    put_all(*store_, account, "tested", entities);
    for (const Entity& entity : scan_all(store_->read(), account, "tested")) {
      if (entity.timestamp > latest_)
        accounts_.at(account)[key_of(entity.view())] = row_of(entity.view());
    }
    latest_ = accounts_.at(account).at(key_of(entities.back().view())).timestamp;
  }

  void write_at_random(const std::string& account) {
    Rows& model = accounts_.at(account);
    std::vector<Write> writes(1 + draw(4));
    for (Write& write : writes) write = draw_write(model);
    auto changed = model;
    const auto expected = outcome_of(writes, changed);

    WriteResult result;
    store_->write(
        [&](Transaction& transaction) { result = transaction.apply(account, "tested", writes); });
    const auto* failure = std::get_if<EntityFailure>(&result);
    const auto outcome = failure ? describe(failure->index, *failure->error.kind) : "applied";
    expect(outcome == expected, outcome + " instead of " + expected);
    if (failure) return;

    for (std::size_t index = 0; index < writes.size(); ++index) {
      if (writes[index].kind == Write::Kind::remove) continue;
      const DateTime timestamp = std::get<std::vector<Stored>>(result)[index].timestamp;
      expect(timestamp > latest_, "Timestamps rise");
      latest_ = changed.at(key_of(writes[index].entity.view())).timestamp = timestamp;
    }
    model = std::move(changed);
  }

  void compare(const std::string& account, const Rows& model) const {
    const Reader reader = store_->read();
    const TableId table = reader.find_table(account, "tested").value().id;

    std::vector<std::pair<Key, Row>> scanned;
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> sizes;
    for (const Entity& entity : scan_all(reader, account, "tested")) {
      scanned.emplace_back(key_of(entity.view()), row_of(entity.view()));
      sizes[entity.partition_key].first += 1;
      sizes[entity.partition_key].second += static_cast<std::int64_t>(billed_bytes(entity.view()));
    }
    expect(scanned == decltype(scanned)(model.begin(), model.end()), "a full scan");

    decltype(sizes) kept_sizes;
    reader.for_each_partition(table, [&](std::string_view key, PartitionSize size) {
      kept_sizes[std::string(key)] = {size.rows, size.billed_bytes};
      return true;
    });
    expect(kept_sizes == sizes, "the partitions' sizes");

    for (const auto& partition : partitions_) {
      for (const auto& row : rows_) {
        const Key key{utf16(partition), utf16(row)};
        const bool found = reader.get(table, partition, row, [&](const EntityView& entity) {
          expect(key_of(entity) == key && row_of(entity) == model.at(key), "a point read");
        });
        expect(found == model.contains(key), "whether an entity exists");
      }
    }
  }

  static std::string describe(std::size_t index, const ErrorKind& kind) {
    return fmt::format("{} at {}", kind.code, index);
  }

  Write draw_write(const Rows& model) const {
    using enum Write::Kind;
    Write write{pick({insert, replace, merge, merge, remove}),
                {partitions_[draw(partitions_.size())], rows_[draw(rows_.size())]}};
    if (draw(6) == 0) write.entity = {"many", std::to_string(draw(1500))};
    if (write.kind != remove) write.entity.properties = draw_properties();
    if (write.kind == remove || (write.kind != insert && draw(4) == 0)) {
      const auto old = model.find(key_of(write.entity.view()));
      const bool is_current = old != model.end() && draw(4) != 0;
      write.precondition = {pick({Precondition::Kind::exists, Precondition::Kind::version}),
                            is_current ? old->second.timestamp : DateTime{}};
    }
    return write;
  }

  static std::string outcome_of(const std::vector<Write>& writes, Rows& model) {
    std::map<Key, int> mentions;
    for (std::size_t index = 0; index < writes.size(); ++index) {
      if (++mentions[key_of(writes[index].entity.view())] > 1) {
        return describe(index, errors::duplicate_row);
      }
    }
    for (std::size_t index = 0; index < writes.size(); ++index) {
      const auto& [kind, entity, precondition] = writes[index];
      const Key key = key_of(entity.view());
      if (kind == Write::Kind::insert && model.contains(key)) {
        return describe(index, errors::entity_exists);
      }
      if (precondition.kind != Precondition::Kind::none && !model.contains(key)) {
        return describe(index, errors::resource_not_found);
      }
      if (precondition.kind == Precondition::Kind::version &&
          precondition.version != model[key].timestamp) {
        return describe(index, errors::stale_etag);
      }
      Row row = row_of(entity.view());
      if (kind == Write::Kind::merge) row.values.merge(model[key].values);
      model[key] = std::move(row);
      if (kind == Write::Kind::remove) model.erase(key);
    }
    return "applied";
  }

  std::optional<std::filesystem::path> folder_;
  std::vector<std::string> partitions_;
  std::vector<std::string> rows_;
  std::optional<Store> store_;
  std::map<std::string, Rows> accounts_{{"0", {}}};
  int last_account_ = 0;
  DateTime latest_;
};

}  // namespace

TEST_CASE("histories of writes, forks, resets, drops, flushes and kills follow the model") {
  CHECK(holds([] {
    const ScratchFolder folder;
    Twins twins(draw(2) == 0 ? std::optional(folder.path) : std::nullopt);
    for (int left = 80; left > 0; --left) twins.act_at_random();
    twins.compare();
    twins.empty();
  }));
}

}  // namespace lazulite::test
