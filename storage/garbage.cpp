#include "storage/garbage.h"

#include "storage/catalog_rows.h"

namespace lazulite {
namespace {

// Takes what it removes from `entries`, and says whether the table is gone.
bool erase_rows(lmdb::Txn& txn, TableId table, std::size_t& entries) {
  for (const lmdb::Db db : table_dbs) {
    lmdb::Cursor cursor(txn, db);
    for (; cursor.seek(table.bytes()) && cursor.key().starts_with(table.bytes()); --entries) {
      if (entries == 0) return false;
      cursor.erase();
    }
  }
  return true;
}

std::optional<TableId> first_garbage(lmdb::Txn& txn) {
  lmdb::Cursor cursor(txn, lmdb::Db::garbage);
  if (!cursor.seek("")) return std::nullopt;
  return TableId(cursor.key());
}

}  // namespace

void discard_table(lmdb::Txn& txn, TableId table, std::size_t entries) {
  if (!erase_rows(txn, table, entries)) txn.put(lmdb::Db::garbage, table.bytes(), "");
}

bool has_garbage(lmdb::Txn& txn) { return first_garbage(txn).has_value(); }

void reclaim_garbage(lmdb::Txn& txn, std::size_t entries) {
  for (auto table = first_garbage(txn); table && erase_rows(txn, *table, entries);
       table = first_garbage(txn)) {
    txn.erase(lmdb::Db::garbage, table->bytes());
  }
}

}  // namespace lazulite
