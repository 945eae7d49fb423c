#pragma once

#include "server/call/call.h"
#include "server/transport/worker_pool.h"
#include "storage/store.h"

namespace lazulite {

// Hands each operation to its handler, on a thread where it holds up no other request.
class TableService {
 public:
  TableService(Store& store, unsigned scan_threads) : store_(store), scanners_(scan_threads) {}

  // Answers the call, now or later, or else throws.
  void execute(const CallPtr& call);

 private:
  template <typename Query>
  void run_query(const CallPtr& call, Query query);

  Store& store_;
  WorkerPool scanners_;
};

}  // namespace lazulite
