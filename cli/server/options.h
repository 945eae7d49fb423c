#pragma once

#include <string>
#include <vector>

#include "server/serve.h"

namespace CLI {
class App;
}

namespace lazulite {

// The server's options as they are typed.
struct ServeArguments {
  ServeOptions options;
  std::vector<std::string> accounts;
  std::vector<std::string> faults;
  std::vector<std::string> allowed_hosts;
  std::string sync = "durable";
  std::string oauth;
  bool has_no_auto_indexes = false;
  unsigned idle_seconds = static_cast<unsigned>(limits::idle_time.count());
};

// Parsing then fills in `arguments`, from the command line or else the LAZULITE_ variables.
void add_server_options(CLI::App& app, ServeArguments& arguments);

// Checks them against each other. `typed` is the command line. Throws std::invalid_argument.
ServeOptions settle(ServeArguments arguments, const std::vector<std::string>& typed);

}  // namespace lazulite
