#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <memory>
#include <string>

#include "server/client/connection_string.h"

namespace lazulite {

// Adds --connection-string. Call the result in the command's callback to get the endpoint.
inline std::function<Endpoint()> add_connection_option(CLI::App& command) {
  // Not shown as the option's default: --help would print the key.
  auto text = std::make_shared<std::string>(default_connection_string());
  command
      .add_option("--connection-string", *text,
                  "The account to use (default: $AZURE_STORAGE_CONNECTION_STRING, else the "
                  "development account on 127.0.0.1:10002)")
      ->type_name("CONN");
  return [text] { return parse_connection_string(*text); };
}

}  // namespace lazulite
