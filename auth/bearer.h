#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "odata/datetime.h"

namespace lazulite {

// The WWW-Authenticate header of a 401. An emulator has no tenant, so it names the nil one.
inline constexpr std::string_view bearer_challenge_header =
    "Bearer authorization_uri=https://login.microsoftonline.com/"
    "00000000-0000-0000-0000-000000000000/oauth2/authorize resource_id=https://storage.azure.com";

// Why a JWT's lifetime, issuer or audience is unacceptable. Its signature is not verified.
std::optional<std::string> find_token_fault(std::string_view token, std::string_view account,
                                            DateTime now);

}  // namespace lazulite
