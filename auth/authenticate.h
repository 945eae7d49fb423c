#pragma once

#include "auth/account.h"
#include "auth/grant.h"
#include "auth/request_facts.h"
#include "auth/sas.h"

namespace lazulite {

struct AuthOptions {
  bool allow_anonymous = false;
  bool allow_bearer_tokens = false;
};

bool has_credentials(const Headers& headers, const QueryString& query);

// Credentials that are present are always checked, whatever the options. Throws ApiError.
Grant authenticate(const RequestFacts& request, const Account& account, const AuthOptions& options,
                   const PolicyLookup& policies);

}  // namespace lazulite
