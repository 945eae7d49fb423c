#pragma once

#include "storage/index/index.h"
#include "storage/index/page.h"

namespace lazulite {

class LayerGraph;

// Keeps one index in step with its layer's rows, in the same commit. A tail that has grown becomes
// a run, so a write never touches the pages of a large index, however scattered its values are.
class TailWriter {
 public:
  explicit TailWriter(Index index) : index_(std::move(index)), maker_(index_.property) {}

  const std::string& property() const { return index_.property; }

  // Either entity is null if the layer has no such row.
  void change(std::string_view key, const EntityView* before, const EntityView* after);
  // Stores the changes. Throws Damage.
  void finish(Batch& batch, LayerGraph& graph, Serial layer);

 private:
  struct Change {
    std::size_t end;  // of its entry, in `entries_`
    bool adds;
  };

  void note(std::string_view entry, bool adds);

  const Index index_;
  EntryMaker maker_;
  std::string entries_;
  std::vector<Change> changes_;
  std::int64_t new_rows_ = 0;
  std::string old_entry_;
};

// Makes the tail the newest run, and starts another. The caller stores the index.
void seal_tail(Batch& batch, LayerGraph& graph, Index& index, std::int64_t rows);
// An index with no entries. The caller adds it to the layer's.
Index new_index(Batch& batch, LayerGraph& graph, std::string property, DateTime used);
// Gives a new, empty layer the indexes that its parent has.
void inherit_indexes(Batch& batch, LayerGraph& graph, Serial parent, Serial layer);

}  // namespace lazulite
