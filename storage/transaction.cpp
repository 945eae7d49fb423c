#include "storage/transaction.h"

#include <fmt/format.h>

#include "odata/model/names.h"
#include "storage/layers/entity_changes.h"

namespace lazulite {

Transaction::Transaction(Batch& batch, LayerGraph& layers, Sequence& sequence)
    : Reader(&batch.snapshot()), batch_(batch), layers_(layers), sequence_(sequence) {}

void Transaction::put_table(std::string_view account, const Table& table) {
  batch_.put(table_key(account, table.name), encode_table(table));
}

Table Transaction::create_table(std::string_view account, std::string_view name,
                                std::string_view policies) {
  if (const auto existing = find_table(account, name)) {
    throw ApiError(errors::table_exists,
                   fmt::format("there is a table '{}' already", existing->name));
  }
  Table table{layers_.add(), std::string(name), std::string(policies)};
  put_table(account, table);
  return table;
}

void Transaction::drop_table(std::string_view account, std::string_view name) {
  const auto table = find_table(account, name);
  if (!table) throw no_such_table(name, errors::resource_not_found);
  batch_.erase(table_key(account, name));
  layers_.release(table->id);
}

void Transaction::set_policies(std::string_view account, std::string_view name,
                               std::string_view policies) {
  Table table = require_table(account, name);
  table.policies = policies;
  put_table(account, table);
}

void Transaction::set_indexes(std::string_view account, Table table,
                              std::vector<std::string> properties) {
  table.indexes = std::move(properties);
  put_table(account, table);
}

void Transaction::set_service_properties(std::string_view account, std::string_view properties) {
  if (properties == service_properties(account)) return;
  if (properties.empty()) return batch_.erase(catalog_key(Entry::service, account));
  batch_.put(catalog_key(Entry::service, account), properties);
}

WriteResult Transaction::apply(std::string_view account, std::string_view table_name,
                               std::span<const Write> writes, CheckEntity check_merged) {
  auto table = find_table(account, table_name);
  if (!table) return EntityFailure{0, no_such_table(table_name)};
  Stack stack = stack_of(snapshot(), table->id);
  EntityChanges changes(writes);
  if (auto failure = changes.check(snapshot(), stack, check_merged)) return std::move(*failure);

  if (get_layer(snapshot(), table->id).holders > 1) {
    table->id = layers_.add(table->id);
    put_table(account, *table);
    stack = stack_of(snapshot(), table->id);
  }
  return std::move(changes).apply(batch_, layers_, stack, sequence_);
}

void Transaction::put_branch(const Branch& branch) {
  batch_.put(catalog_key(Entry::branch, branch.account), encode_branch(branch));
}

void Transaction::clear_account(std::string_view account) {
  for (const Table& table : tables(account)) drop_table(account, table.name);
  set_service_properties(account, "");
}

void Transaction::drop_account(std::string_view account) {
  clear_account(account);
  if (find_branch(account)) batch_.erase(catalog_key(Entry::branch, account));
}

void Transaction::copy_table(const Table& table, std::string_view to) {
  const auto replaced = find_table(to, table.name);
  if (replaced && encode_table(*replaced) == encode_table(table)) return;
  layers_.hold(table.id);
  put_table(to, table);
  if (replaced) layers_.release(replaced->id);
}

void Transaction::copy_account(std::string_view from, std::string_view to) {
  for (const Table& table : tables(to)) {
    if (!find_table(from, table.name)) drop_table(to, table.name);
  }
  for (const Table& table : tables(from)) copy_table(table, to);
  set_service_properties(to, service_properties(from));
}

}  // namespace lazulite
