#include "storage/index/tail_writer.h"

#include "storage/engine/batch.h"
#include "storage/index/entry_cursor.h"
#include "storage/index/run_writer.h"
#include "storage/layers/layer_graph.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

// Most tails then end before a flush, and never reach the tree.
constexpr std::size_t tail_bytes_max = 192 << 10;

Serial new_tail(Batch& batch, LayerGraph& graph, std::int64_t rows) {
  const Serial tail = graph.issue();
  batch.put(summary_key(tail), bytes_of(TailSummary{rows}));
  return tail;
}

}  // namespace

void TailWriter::note(std::string_view entry, bool adds) {
  if (entry.empty()) return;
  entries_ += entry;
  changes_.push_back({entries_.size(), adds});
}

void TailWriter::change(std::string_view key, const EntityView* before, const EntityView* after) {
  if ((before == nullptr) != (after == nullptr)) {
    note(maker_.sample(key), after != nullptr);
    if (!index_.unbuilt_from || key < *index_.unbuilt_from) new_rows_ += after != nullptr ? 1 : -1;
  }
  old_entry_ = before != nullptr ? maker_.entry(key, *before) : "";
  const std::string_view entry = after != nullptr ? maker_.entry(key, *after) : "";
  if (entry == old_entry_) return;
  note(old_entry_, false);
  note(entry, true);
}

void TailWriter::finish(Batch& batch, LayerGraph& graph, Serial layer) {
  if (changes_.empty() && new_rows_ == 0) return;
  TailSummary summary = summary_of_tail(batch.snapshot(), index_);
  summary.rows += new_rows_;
  std::string key = layer_key(index_.tail, {&entry_space, 1});
  std::string buffer;
  std::size_t start = 0;
  for (const auto [end, adds] : changes_) {
    const auto entry = std::string_view(entries_).substr(start, end - start);
    start = end;
    key.resize(key_head_bytes);
    key += entry;
    // The build may yet find the same row.
    std::optional mark = !adds ? Mark::removed : index_.unbuilt_from ? Mark::present : Mark::added;
    summary.has_removals |= adds ? 0 : 1;
    if (const auto older = summary.has_removals ? batch.snapshot().get(key, buffer) : std::nullopt)
      mark = combine(static_cast<Mark>(older->at(0)), *mark);
    mark ? batch.put(key, bytes_of(*mark)) : batch.erase(key);
    summary.bytes += static_cast<std::uint32_t>(key.size());
    summary.types |= type_bit(type_of_entry(entry));
  }
  if (summary.bytes < tail_bytes_max) return batch.put(summary_key(index_.tail), bytes_of(summary));
  Indexes indexes = indexes_of(batch.snapshot(), layer);
  seal_tail(batch, graph, *std::ranges::find(indexes, index_.id, &Index::id), summary.rows);
  put_indexes(batch, layer, indexes);
}

void seal_tail(Batch& batch, LayerGraph& graph, Index& index, std::int64_t rows) {
  RunWriter writer;
  bool is_empty = true;
  PartCursor tail(batch.snapshot(), index.tail, PartCursor::Kind::tail);
  for (bool found = tail.seek(""); found; found = tail.next(), is_empty = false)
    writer.add(tail.entry(), tail.mark());
  if (!is_empty) index.runs.insert(index.runs.begin(), writer.store(batch, graph.issue()));
  batch.drop_layer(std::exchange(index.tail, new_tail(batch, graph, rows)));
  graph.note_index_work();
}

Index new_index(Batch& batch, LayerGraph& graph, std::string property, DateTime used) {
  return {std::move(property), graph.issue(), new_tail(batch, graph, 0), used};
}

void inherit_indexes(Batch& batch, LayerGraph& graph, Serial parent, Serial layer) {
  Indexes indexes = indexes_of(batch.snapshot(), parent);
  if (indexes.empty()) return;
  for (Index& index : indexes) index = new_index(batch, graph, index.property, index.used);
  put_indexes(batch, layer, indexes);
}

}  // namespace lazulite
