#pragma once

#include <functional>

#include "server/call/call.h"

// The 202 replies to a $batch.
namespace lazulite {

// `part(index)` gives the reply to each of the batch's operations.
Response batch_reply(const Call& call, const std::function<Response(std::size_t)>& part);

// Holds the failing operation's reply alone.
Response failed_batch_reply(const Call& call, WriteFailure failure);

}  // namespace lazulite
