#pragma once

#include <vector>

#include "server/control/branches/branch_routes.h"
#include "server/control/control_api.h"
#include "server/control/faults/faults.h"
#include "server/control/insights/insights.h"
#include "server/control/row_routes.h"
#include "server/gate.h"
#include "server/table/table_service.h"

namespace lazulite {

struct RouterOptions {
  AddressOptions addressing;
  AuthOptions auth;
  AllowedHosts allowed_hosts;
  std::vector<FaultRule> faults;  // for every account
  unsigned scan_threads = 1;
};

// The way of every request. Each stage returns a value for the next, or a refusal that ends it:
//   Request -> Target -> Grant -> Operation -> Outcome -> Response
class Router {
 public:
  Router(Store& store, RouterOptions options);

  // The HTTP server's Handler.
  void handle(const Request& request, Responder& responder);

 private:
  void add_starting_faults(const std::vector<FaultRule>& rules);
  void serve_control(const Request& request, Target target, Responder& responder);
  void serve_tables(const Request& request, Target target, Responder& responder);
  void carry_out(const CallPtr& call, Responder& responder);

  Store& store_;
  const AddressOptions addressing_;
  const Gate gate_;
  ControlApi control_;
  Faults faults_;
  WorkerPool reporters_{2};  // so that one walk over many partitions holds up no other report
  Insights insights_{store_, control_, reporters_};
  RowRoutes rows_{control_, store_};
  BranchRoutes branches_;
  TableService tables_;
};

}  // namespace lazulite
