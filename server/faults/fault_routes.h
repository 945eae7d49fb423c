#pragma once

#include "server/control/control_api.h"
#include "server/faults/faults.h"
#include "storage/store.h"

namespace lazulite {

// faults and faults/<id>.
void add_fault_routes(ControlApi& api, const Store& store, Faults& faults);

}  // namespace lazulite
