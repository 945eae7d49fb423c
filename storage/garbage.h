#pragma once

#include "storage/lmdb_handles.h"
#include "storage/serial.h"

// The rows of dropped tables, which are removed a bounded slice at a time.
namespace lazulite {

// Removes up to `entries` of them now, and leaves the rest to reclaim_garbage.
void discard_table(lmdb::Txn& txn, TableId table, std::size_t entries);

bool has_garbage(lmdb::Txn& txn);
void reclaim_garbage(lmdb::Txn& txn, std::size_t entries);

}  // namespace lazulite
