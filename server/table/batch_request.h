#pragma once

#include "server/call/call.h"

namespace lazulite {

// Fills in the call's operation from a $batch. A fault in one part becomes the batch's `failure`;
// one in the framing is thrown as ApiError.
void parse_batch_request(Call& call);

}  // namespace lazulite
