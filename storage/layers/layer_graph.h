#pragma once

#include <boost/container/small_vector.hpp>

#include <optional>
#include <span>

#include "storage/engine/batch.h"
#include "storage/layers/catalog_rows.h"

namespace lazulite {

// A table is a stack of layers, in which an upper row or tombstone hides those below. Forks and
// snapshots share layers, so the stacks form trees. Only a layer with one holder is written to.

// Past this, layers are copied upwards until the stack is short again.
inline constexpr std::size_t stack_depth_max = 8;

// The ids of the layers' rows, from the top down.
using Stack = boost::container::small_vector<Serial, stack_depth_max>;

inline std::span<const Serial> layers_of(const Stack& stack) {
  return {stack.data(), stack.size()};
}

std::optional<Layer> find_layer(const Snapshot& snapshot, Serial id);
// These throw Damage if a layer is missing.
Layer get_layer(const Snapshot& snapshot, Serial id);
Stack stack_of(const Snapshot& snapshot, Serial top);
PartitionSize size_of_partition(const Snapshot& snapshot, const Stack& stack,
                                std::string_view partition_key);

class LayerGraph {
 public:
  LayerGraph(Batch& batch, Sequence& sequence) : batch_(batch), sequence_(sequence) {}

  // An empty layer for one table, which gives up its hold on `parent`, if there is one.
  Serial add(Serial parent = {});
  // For one more table, and one fewer. A layer that nothing holds is dropped.
  void hold(Serial id);
  void release(Serial id) { release(id, {}); }

  // Puts `id` on its parent's parent, with those rows. The caller has seen to it that no reader can
  // tell the difference.
  void skip_parent(Serial id, bool takes_parents_rows);

  // An id for keys that are no layer's, but are dropped as a layer's are.
  Serial issue() { return Serial(sequence_.next()); }

  // Whether it has left something for the folder to do, or for the indexer.
  bool has_added_work() const { return has_added_work_; }
  bool has_index_work() const { return has_index_work_; }
  void note_index_work() { has_index_work_ = true; }

 private:
  void put(Serial id, const Layer& layer);
  void release(Serial id, Serial child);
  void add_work(Entry kind, Serial id);

  Batch& batch_;
  Sequence& sequence_;
  bool has_added_work_ = false;
  bool has_index_work_ = false;
};

}  // namespace lazulite
