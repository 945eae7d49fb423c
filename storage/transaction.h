#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "odata/model/error.h"
#include "storage/reader.h"

namespace lazulite {

class Batch;
class LayerGraph;

// The one write transaction, which the jobs of a group share. It reads its own writes.
// A member that refuses, by throwing ApiError or returning a failure, has changed nothing.
class Transaction : public Reader {
 public:
  Transaction(Batch& batch, LayerGraph& layers, Sequence& sequence);

  // `name` has passed check_table_name. Throws TableAlreadyExists.
  Table create_table(std::string_view account, std::string_view name,
                     std::string_view policies = {});

  // The table is gone at once; its rows are reclaimed afterwards. Throws ResourceNotFound.
  void drop_table(std::string_view account, std::string_view name);

  // Throws TableNotFound.
  void set_policies(std::string_view account, std::string_view name, std::string_view policies);

  void set_service_properties(std::string_view account, std::string_view properties);

  // Applies all of `writes` or none. Their entities have passed the checks of entity.h;
  // `check_merged` is for what a merge makes of one.
  WriteResult apply(std::string_view account, std::string_view table_name,
                    std::span<const Write> writes, CheckEntity check_merged = check_entity_sizes);

  void put_branch(const Branch& branch);

  // Drops the account's tables and service properties.
  void clear_account(std::string_view account);

  // Also forgets that it was a fork or a snapshot.
  void drop_account(std::string_view account);

  // Adds a copy of the table, with its Timestamps, which replaces any of that name. No row is
  // copied: the two share their layers, and each writes to a new one.
  void copy_table(const Table& table, std::string_view to);
  // Replaces the tables and the service properties of `to` in that way. This is the one mechanism
  // behind forks, snapshots and resets.
  void copy_account(std::string_view from, std::string_view to);

  // For this room's own use.
  Batch& batch() { return batch_; }
  LayerGraph& layers() { return layers_; }
  void set_indexes(std::string_view account, Table table, std::vector<std::string> properties);

 private:
  void put_table(std::string_view account, const Table& table);

  Batch& batch_;
  LayerGraph& layers_;
  Sequence& sequence_;
};

}  // namespace lazulite
