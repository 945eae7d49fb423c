#pragma once

#include <functional>
#include <set>

#include "storage/index/index.h"
#include "storage/transaction.h"

namespace lazulite {

// Which indexes there are. A table lists the properties that were asked for, and forks and
// snapshots copy that list. The indexes themselves belong to layers, and can always be built again.

// Of each layer that has any.
void for_each_index(const Snapshot& snapshot,
                    const std::function<void(Serial layer, const Index&)>& visit);

// The layers and properties that some table has asked for. Costs the number of tables.
using KeptIndexes = std::set<std::pair<Serial, std::string>>;
using Askers = std::function<bool(std::string_view account)>;
KeptIndexes kept_indexes(const Snapshot& snapshot, const Askers& counts = {});

// The layers of a table that have no index of the property, not even half built.
std::vector<Serial> layers_lacking(const Snapshot& snapshot, TableId table,
                                   std::string_view property);

// For one that is asked for.
bool has_room_for(const Snapshot& snapshot, TableId table, std::string_view property);

// Starts the index on those layers, and records its use on the others. A layer that has as many as
// it may loses the one that has been idle longest, if that is since before `idle_since` and it is
// not kept. Throws ApiError if there is none.
void start_index(Transaction& transaction, TableId table, const std::string& property,
                 DateTime time, DateTime idle_since, const KeptIndexes& kept);

}  // namespace lazulite
