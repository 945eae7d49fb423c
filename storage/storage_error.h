#pragma once

#include <stdexcept>

namespace lazulite {

// The disk or the data file has failed us. The text names the cause.
class StorageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lazulite
