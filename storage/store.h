#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "storage/storage_error.h"
#include "storage/store_options.h"
#include "storage/transaction.h"

namespace lazulite {

class Engine;
class Indexer;
class Writer;

// A unit of writing. Jobs that are waiting together share one commit and one sync.
struct Job {
  // Runs on the writer's thread. If it throws, what it has changed is undone.
  std::function<void(Transaction&)> change;
  // Runs there too, once the outcome is on disk, and must not throw or block. The error is the
  // job's refusal, or an InternalError if it broke or the commit failed, and it stored nothing.
  std::function<void(std::optional<ApiError>)> done;
  // The caller has nothing else to do. While the writer is idle and commits are quick, both
  // functions then run within submit, which saves waking two threads.
  bool may_block_caller = false;
};

// All accounts' data. Every member can be called from any thread.
class Store {
 public:
  // With no folder, nothing outlives the process. Throws StorageError.
  explicit Store(const std::optional<std::filesystem::path>& folder,
                 const StoreOptions& options = {});
  // Finishes the jobs that were submitted. Without `close`, the folder is left as a kill leaves it.
  ~Store();

  // Sees every write that has been acknowledged, and never waits for one.
  Reader read() const;

  void submit(Job job);
  // Submits a job, waits for it, and throws its error. Not for I/O threads or jobs.
  void write(const std::function<void(Transaction&)>& change);

  Indexer& indexer() const { return *indexer_; }

  // How far the Timestamps were ahead of the wall clock at the start, if they were.
  Ticks clock_lead() const { return clock_lead_; }

  // Waits until the tree has every write so far. Throws StorageError.
  void flush();
  // The last call, by one thread alone: the data file then holds everything, if the disk has room.
  void close();

 private:
  std::unique_ptr<Engine> engine_;
  const Ticks clock_lead_;
  std::unique_ptr<Indexer> indexer_;
  std::unique_ptr<Writer> writer_;
};

}  // namespace lazulite
