#pragma once

#include <string>
#include <string_view>

#include "auth/account.h"
#include "auth/request_facts.h"

namespace lazulite {

// The Authorization header that a client sends beside `x-ms-date: date`. `path` is the whole
// escaped path of the URL, and `comp` the value of that parameter, if any.
std::string shared_key_lite_header(const Account& account, std::string_view date,
                                   std::string_view path, std::string_view comp = {});

// `credentials` is what follows "SharedKey " or "SharedKeyLite ". Returns the index of the key that
// signed. Throws ApiError.
std::size_t verify_shared_key(const RequestFacts& request, const Account& account, bool is_lite,
                              std::string_view credentials);

}  // namespace lazulite
