#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "storage/store.h"

namespace lazulite {

// A hidden account, for building in many short transactions what must appear in one: fill it, then
// Transaction::move_account it into place. What is left in it is dropped, after a crash too.
class Draft {
 public:
  explicit Draft(Store& store);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::string& account() const { return account_; }

 private:
  Store& store_;
  std::string account_;
};

// Replaces everything in `to` with a copy of `from` as `source` sees it, Timestamps included. This
// is the one mechanism behind forks, snapshots and resets.
//
// It blocks, while other writes take turns with its slices. The copy appears in one commit, just
// after `before_publishing` has run in that transaction; as in any job, that may refuse by throwing
// ApiError before it changes anything.
void copy_account(Store& store, const Reader& source, std::string_view from, std::string_view to,
                  const std::function<void(Transaction&)>& before_publishing);

}  // namespace lazulite
