#pragma once

#include <span>
#include <variant>
#include <vector>

#include "odata/model/entity.h"
#include "storage/catalog.h"
#include "storage/layers/layer_graph.h"

namespace lazulite {

// Writes to one table, in two steps, so that a refusal has changed nothing.
class EntityChanges {
 public:
  explicit EntityChanges(std::span<const Write> writes);

  // Holds each write against the rows that there are.
  std::optional<EntityFailure> check(const Snapshot& snapshot, const Stack& stack,
                                     CheckEntity check_merged);
  // Into the top of a stack that has the same rows.
  std::vector<Stored> apply(Batch& batch, LayerGraph& graph, const Stack& stack,
                            Sequence& sequence) &&;

 private:
  // What checking a write learns, and applying it needs.
  struct Step {
    std::string key;
    PartitionSize growth;
    std::optional<DateTime> created;
    Stored stored;
  };

  std::optional<std::size_t> first_repeat() const;

  std::span<const Write> writes_;
  std::vector<Step> steps_;
};

}  // namespace lazulite
