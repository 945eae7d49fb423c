#include "storage/reader.h"

#include <algorithm>

#include "odata/model/names.h"
#include "storage/layers/layer_graph.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"
#include "storage/scanner.h"

namespace lazulite {
namespace {

// No account has a name this long, and a client may name anything.
constexpr std::size_t account_bytes_max = 256;

}  // namespace

Reader::Reader(Snapshot&& snapshot)
    : owned_(std::make_unique<Snapshot>(std::move(snapshot))), snapshot_(owned_.get()) {}
Reader::Reader(Snapshot* snapshot) : snapshot_(snapshot) {}
Reader::Reader(Reader&& other) noexcept = default;
Reader::~Reader() = default;

void Reader::wait_for_disk(bool may_wait) { snapshot_->tree.may_wait = may_wait; }

std::optional<Table> Reader::find_table(std::string_view account, std::string_view name) const {
  const auto value = find_in_catalog(snapshot(), table_key(account, name));
  return value ? std::optional(decode_table(*value)) : std::nullopt;
}

Table Reader::require_table(std::string_view account, std::string_view name) const {
  auto table = find_table(account, name);
  if (!table) throw no_such_table(name);
  return std::move(*table);
}

void Reader::for_each_table(std::string_view account, std::string_view first,
                            const std::function<bool(const Table&)>& visit) const {
  for_each_in_catalog(
      snapshot(), table_key(account, ""), table_key(account, first),
      [&](std::string_view, std::string_view value) { return visit(decode_table(value)); });
}

std::vector<Table> Reader::tables(std::string_view account) const {
  std::vector<Table> all;
  for_each_table(account, "", [&](const Table& table) {
    all.push_back(table);
    return true;
  });
  return all;
}

std::string Reader::service_properties(std::string_view account) const {
  return std::string(
      find_in_catalog(snapshot(), catalog_key(Entry::service, account)).value_or(""));
}

std::optional<Branch> Reader::find_branch(std::string_view account) const {
  if (account.size() > account_bytes_max) return std::nullopt;
  const auto value = find_in_catalog(snapshot(), catalog_key(Entry::branch, account));
  return value ? std::optional(decode_branch(account, *value)) : std::nullopt;
}

std::vector<Branch> Reader::branches(std::string_view account_prefix) const {
  std::vector<Branch> all;
  const std::string prefix = catalog_key(Entry::branch, account_prefix);
  for_each_in_catalog(snapshot(), prefix, prefix,
                      [&](std::string_view account, std::string_view value) {
                        all.push_back(decode_branch(account, value));
                        return true;
                      });
  return all;
}

bool Reader::get(TableId table, std::string_view partition_key, std::string_view row_key,
                 const std::function<void(const EntityView&)>& visit) const {
  const std::string key = key_in(row_space, sort_key(partition_key, row_key));
  std::string buffer;
  const auto record =
      find_in_stack(snapshot(), layers_of(stack_of(snapshot(), table)), key, buffer).value_or("");
  if (record.empty()) return false;
  visit(RecordReader().read(std::string_view(key).substr(1), record));
  return true;
}

ScanResult Reader::scan(TableId table, const Plan& plan, ScanLimits limits,
                        const TakeRow& take) const {
  try {
    return Scanner(*snapshot_, table, plan, limits, take).run();
  } catch (const NotCached&) {
    ScanResult result;
    result.is_cold = true;  // the table's entries in the catalog
    return result;
  }
}

void Reader::for_each_partition(
    TableId table, const std::function<bool(std::string_view, PartitionSize)>& visit) const {
  StackCursor cursor(snapshot(), layers_of(stack_of(snapshot(), table)));
  for (bool found =
           cursor.seek(key_in(partition_space, ""), key_in(partition_space, after_all_keys));
       found; found = cursor.next()) {
    const auto size = cursor.value();
    if (!size.empty() && !visit(cursor.key().substr(1), decode_partition_size(size))) return;
  }
}

PartitionSize Reader::partition_size(TableId table, std::string_view partition_key) const {
  return size_of_partition(snapshot(), stack_of(snapshot(), table), partition_key);
}

}  // namespace lazulite
