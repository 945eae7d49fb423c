#pragma once

#include "server/control/control_api.h"
#include "storage/store.h"

namespace lazulite {

// The routes that list, add and drop indexes.
void add_index_routes(ControlApi& api, Store& store, WorkerPool& workers);

}  // namespace lazulite
