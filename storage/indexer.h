#pragma once

#include "storage/index/charges.h"
#include "storage/index/index_thread.h"

namespace lazulite {

struct IndexState {
  std::string property;
  bool is_automatic;
  enum class Stage { building, ready, failed } stage;
  std::uint64_t bytes;
};

// Decides which indexes there are: those that are asked for, and those that scans have earned.
// Every member can be called from any thread.
class Indexer {
 public:
  // `folder` is on the disk that the data is on.
  Indexer(Store& store, const StoreOptions& options, std::filesystem::path folder);

  IndexThread& thread() { return thread_; }

  // For an index that never lapses. These wait for a commit, but not for the build, and throw
  // ApiError.
  void add(const std::string& account, const std::string& table, const std::string& property);
  void drop(const std::string& account, const std::string& table, const std::string& property);

  // In order of name. It starts any that was asked for and is missing, as after a reset.
  std::vector<IndexState> list(const Reader& reader, const std::string& account,
                               const Table& table);

  // To be told of each page of a query. It does not block.
  void note_scan(const std::string& account, const Table& table, const Plan& plan,
                 const ScanCounts& counts, const IndexUse& use);

 private:
  void charge_for_scan(const std::string& account, const Table& table, const Plan& plan,
                       const ScanCounts& counts);
  void charge_for_dead_entries(const std::string& account, const Table& table, const IndexUse& use);
  IndexStep starting(const Reader& reader, const std::string& account, const Table& table,
                     std::vector<std::string> properties) const;

  Store& store_;
  const StoreOptions options_;
  Charges charges_;
  IndexThread thread_;
};

}  // namespace lazulite
