#pragma once

#include <optional>
#include <string_view>

#include "server/transport/message.h"

namespace lazulite {

inline constexpr std::string_view explorer_path = "/_explorer/";

// A file of the page, or a browser's way to it from /. Nothing for any other request. The files are
// the same for everyone, and tell nothing about the server's accounts.
std::optional<Response> serve_explorer(const Request& request, std::string_view path);

}  // namespace lazulite
