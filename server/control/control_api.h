#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/call/call.h"
#include "server/control/json_writer.h"
#include "server/transport/worker_pool.h"

namespace lazulite {

struct ControlRoute {
  std::string_view method;
  std::string_view path;  // under $lazulite/: "forks", or "forks/<name>" for any one name

  // Runs on an I/O thread, for a caller with full access. Answers the call, now or later, or else
  // throws. `name` is decoded, and empty unless the path has one.
  std::function<void(const CallPtr& call, const std::string& name)> handle;

  std::vector<std::string_view> parameters;  // that the query may have, beside those of a SAS
};

// Lazulite's own API, under /<account>/$lazulite/.
class ControlApi {
 public:
  // Whether a path under an account belongs here.
  static bool owns(std::string_view path);

  // Throws for a request that a page of another origin made a browser send.
  static void refuse_other_origins(const Request& request);

  // Only before the first request.
  void add(ControlRoute route) { routes_.push_back(std::move(route)); }

  // Takes an authenticated call. Answers it, now or later, or else throws.
  void execute(const CallPtr& call) const;

 private:
  std::vector<ControlRoute> routes_;
};

// Of a JsonObject or a JsonArray.
Response json_reply(const auto& json, int status = 200) {
  Response response{status};
  response.set_body("application/json", json.text() + '\n');
  return response;
}

// For a handler that blocks: answers with what `work` returns or throws on one of the pool's
// threads.
void answer_on(WorkerPool& pool, const CallPtr& call, std::function<Response()> work);

}  // namespace lazulite
