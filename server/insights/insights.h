#pragma once

#include "server/control/control_api.h"
#include "server/insights/recorder.h"
#include "storage/store.h"

namespace lazulite {

// What an account's traffic and data would mean on Azure, told through the control API.
class Insights {
 public:
  // Adds the routes to `control`.
  Insights(Store& store, ControlApi& control);

  // Counts a parsed call when it is answered.
  void watch(Call& call) { recorder_.watch(call); }

  void forget(const std::string& account) { recorder_.forget(account); }

 private:
  Response tables(const Call& call);
  Response cost(const Call& call);

  Store& store_;
  Recorder recorder_;
  WorkerPool reporters_{2};  // so that one walk over many partitions holds up no other report
};

}  // namespace lazulite
