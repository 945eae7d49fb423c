#pragma once

#include "storage/index/index.h"

namespace lazulite {

// Its runs are in order and as their summaries say, and as far as it has been built, it has an
// entry for each of the layer's rows and no other. Throws Damage.
void check_index(const Snapshot& snapshot, Serial layer, const Index& index);

}  // namespace lazulite
