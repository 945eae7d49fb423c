#pragma once

#include "server/call/call.h"

namespace lazulite {

// Fills in the operation of an authenticated call, and checks it against the call's grant. Touches
// no data. Throws ApiError.
void parse_operation(Call& call);

}  // namespace lazulite
