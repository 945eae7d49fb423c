#pragma once

#include "storage/index/index.h"
#include "storage/index/index_step.h"

namespace lazulite {

// Building an index and merging its runs, in steps. Each reads one snapshot, on the caller's
// thread, and leaves the writer only pages to store. All progress is in the store, so a restart
// goes on where the last step ended.

// The next step of about `bytes`, or null. A calm index, to which nothing is being written, is
// merged down to a few runs. Throws Damage.
IndexStep prepare_step(const Snapshot& snapshot, Serial layer, const Index& index, bool is_calm,
                       std::size_t bytes);
// Starts a merge of all its entries, which clears out those of rows that have changed. Null if it
// is being built or merged.
IndexStep prepare_clearing(Serial layer, const Index& index);
// Whether there will be a step once it is calm.
bool awaits_calm(const Index& index);

}  // namespace lazulite
