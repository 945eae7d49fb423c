#pragma once

#include <functional>

#include "storage/transaction.h"

namespace lazulite {

// A change to indexes that has been prepared on a snapshot, for the writer to make.
using IndexStep = std::function<void(Transaction&)>;

}  // namespace lazulite
