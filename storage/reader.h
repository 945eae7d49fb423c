#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "odata/filter/plan.h"
#include "odata/model/entity.h"
#include "storage/catalog.h"
#include "storage/scan.h"

namespace lazulite {

struct Snapshot;

// The store as of one commit, for one thread at a time. Keep it briefly: while it lives, the pages
// that later commits free cannot be reused. Views given to a callback last for that call alone.
// Every member can throw StorageError.
class Reader {
 public:
  explicit Reader(Snapshot&& snapshot);
  Reader(Reader&& other) noexcept;
  ~Reader();

  // Without waiting, what would need the disk throws NotCached, or ends a scan early.
  void wait_for_disk(bool may_wait);

  // Table names match in any letter case.
  std::optional<Table> find_table(std::string_view account, std::string_view name) const;
  // Throws TableNotFound.
  Table require_table(std::string_view account, std::string_view name) const;

  // In order of lower-cased name, from `first` on, while `visit` returns true.
  void for_each_table(std::string_view account, std::string_view first,
                      const std::function<bool(const Table&)>& visit) const;
  std::vector<Table> tables(std::string_view account) const;

  // Empty until they are set.
  std::string service_properties(std::string_view account) const;

  std::optional<Branch> find_branch(std::string_view account) const;
  std::vector<Branch> branches(std::string_view account_prefix = {}) const;

  // Calls `visit` if the entity exists, and says whether it does.
  bool get(TableId table, std::string_view partition_key, std::string_view row_key,
           const std::function<void(const EntityView&)>& visit) const;

  // Gives `take` the plan's matches in order, until a limit is reached or it returns false. It uses
  // indexes where that is cheaper. The residual notes the first row that a literal of the wrong
  // type decides.
  ScanResult scan(TableId table, const Plan& plan, ScanLimits limits, const TakeRow& take) const;

  // In UTF-8 order of their keys, while `visit` returns true. Costs the number of partitions, not
  // of rows.
  void for_each_partition(TableId table,
                          const std::function<bool(std::string_view, PartitionSize)>& visit) const;
  PartitionSize partition_size(TableId table, std::string_view partition_key) const;

  // For this room's own use.
  const Snapshot& snapshot() const { return *snapshot_; }

 protected:
  // Of a snapshot that it does not own.
  explicit Reader(Snapshot* snapshot);

 private:
  std::unique_ptr<Snapshot> owned_;
  Snapshot* snapshot_;
};

}  // namespace lazulite
