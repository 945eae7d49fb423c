#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "odata/model/datetime.h"
#include "storage/serial.h"

namespace lazulite {

// Names the top of a table's stack of layers. It is good for the Reader that gave it.
using TableId = Serial;

struct Table {
  TableId id;
  std::string name;      // in the letter case it was created with
  std::string policies;  // a SignedIdentifiers document, or empty
  // The properties whose indexes were asked for, and so never lapse.
  std::vector<std::string> indexes;
};

// Kept up to date by every write.
struct PartitionSize {
  std::int64_t rows = 0;
  std::int64_t billed_bytes = 0;
};

// An account that was made as a copy of another: a fork or a snapshot.
struct Branch {
  std::string account;
  std::string parent;  // the account that it is a copy of
  std::string owner;   // the configured account at the top of that line, whose keys it has
  DateTime created;
  std::optional<DateTime> expires;
};

// The account that holds a snapshot. No URL can name it.
inline std::string snapshot_account(std::string_view account, std::string_view name) {
  return std::string(account).append("/").append(name);
}

inline bool is_snapshot_account(std::string_view account) {
  return account.find('/') != std::string_view::npos;
}

// Accounts that start with this are being filled, and are dropped at the next start.
inline constexpr std::string_view draft_prefix = "/draft-";

}  // namespace lazulite
