#pragma once

#include <string>

#include "auth/account.h"

namespace lazulite {

struct SasOptions {
  std::string table;
  std::string permissions;
  std::string expiry = "24h";  // a duration in s, m, h or d, or an ISO 8601 time
};

// Throws std::exception.
std::string sas_for(const Account& account, const SasOptions& options);

}  // namespace lazulite
