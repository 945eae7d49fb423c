#pragma once

#include "server/control/control_api.h"
#include "storage/store.h"

namespace lazulite {

// POST rows/<table> and compare/<table>, with which `import` and `copy` load many partitions in one
// request, as a batch cannot.
class RowRoutes {
 public:
  RowRoutes(ControlApi& api, Store& store);

 private:
  WorkerPool workers_{4};  // enough to keep the writer busy
};

}  // namespace lazulite
