#pragma once

#include "storage/transaction.h"

namespace lazulite {

// Transaction::apply, once the table is known.
std::optional<WriteFailure> change_entities(lmdb::Txn& txn, TableId table, Sequence& sequence,
                                            std::span<Write> writes);

}  // namespace lazulite
