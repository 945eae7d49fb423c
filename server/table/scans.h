#pragma once

#include <cstddef>
#include <memory>

#include "server/table/call.h"
#include "server/table/outcome.h"
#include "storage/store.h"

namespace lazulite {

// One page of a query, in the making. It keeps its snapshot and its place, so a worker can go on
// where an I/O thread has left off. The members may throw ApiError.
class Scan {
 public:
  virtual ~Scan() = default;

  enum class Progress { complete, needs_time, needs_disk };

  // Works for no longer than an I/O thread can spare.
  virtual Progress advance_briefly() = 0;
  virtual void advance_to_the_end() = 0;
  virtual std::size_t bytes_held() const = 0;
  virtual Outcome finish() = 0;
};

// The call must outlive the scan. `rows` is at most the query's $top.
std::unique_ptr<Scan> start_scan(const Call& call, const operations::QueryEntities& query,
                                 std::size_t rows, const Store& store);
std::unique_ptr<Scan> start_scan(const Call& call, const operations::QueryTables& query,
                                 std::size_t rows, const Store& store);

}  // namespace lazulite
