#include "storage/layers/folding.h"

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "storage/layers/layer_writer.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

// About a millisecond of the writer's time.
constexpr std::size_t step_rows_max = 1000;
constexpr std::size_t step_bytes_max = 256 << 10;
// Counting further would take longer than a step.
constexpr std::size_t estimate_bytes_max = std::size_t{256} << 20;

struct Row {
  std::string key;
  std::optional<std::string> value;  // none if it is damaged
};

struct Slice {
  std::vector<Row> rows;
  std::optional<std::string> next_key;
};

Slice read_slice(const Snapshot& snapshot, Serial layer, std::string_view from) {
  Slice slice;
  std::size_t bytes = 0;
  StackCursor cursor(snapshot, {&layer, 1});
  for (bool found = cursor.seek(from); found; found = cursor.next()) {
    if (slice.rows.size() == step_rows_max || bytes >= step_bytes_max) {
      slice.next_key = cursor.key();
      break;
    }
    Row& row = slice.rows.emplace_back(Row{std::string(cursor.key())});
    try {
      bytes += row.key.size() + row.value.emplace(cursor.value()).size();
    } catch (const Damage&) {
      row.value.reset();
    }
  }
  return slice;
}

bool is_tombstone(StackCursor& cursor) {
  try {
    return cursor.value().empty();
  } catch (const Damage&) {
    return false;
  }
}

// At the bottom of a stack, a tombstone has nothing to hide.
void store(LayerWriter& layer, const Row& row, bool is_bottom) {
  if (!row.value) return layer.put_damaged(row.key);
  if (row.value->empty() && is_bottom) return layer.erase(row.key);
  layer.put(row.key, *row.value);
}

// Those rows that the child does not hide.
void store_upwards(const Snapshot& snapshot, Serial child, LayerWriter& writer,
                   std::span<const Row> rows, bool spends_tombstones) {
  if (rows.empty()) return;
  std::vector<const Row*> uncovered;
  std::vector<const Row*> buried;
  Probe probe(snapshot, {&child, 1}, rows.back().key);
  for (const Row& row : rows) {
    if (!probe.find(row.key)) {
      uncovered.push_back(&row);
    } else if (spends_tombstones && is_tombstone(probe.found())) {
      buried.push_back(&row);
    }
  }
  for (const Row* row : uncovered) store(writer, *row, spends_tombstones);
  for (const Row* row : buried) writer.erase(row->key);
}

bool is_smaller(const Snapshot& snapshot, Serial left, Serial right) {
  for (std::size_t enough = 64 << 10;; enough *= 16) {
    const std::size_t left_bytes = snapshot.estimate_bytes(left.bytes(), enough);
    const std::size_t right_bytes = snapshot.estimate_bytes(right.bytes(), enough);
    if (std::min(left_bytes, right_bytes) < enough || enough >= estimate_bytes_max)
      return left_bytes < right_bytes;
  }
}

// The layer of the stack into which its parent is best copied. Where sizes stay far apart, as in a
// counter, each row is copied only a few times however many snapshots are taken.
Serial best_child_for_a_copy(const Snapshot& snapshot, Serial top) {
  const auto size_of = [&](const Layer& layer) {
    return static_cast<double>(snapshot.estimate_bytes(layer.rows.bytes(), estimate_bytes_max) +
                               block_bytes);
  };
  Serial best = top;
  double least_cost = std::numeric_limits<double>::infinity();
  Layer child = get_layer(snapshot, top);
  for (double child_size = size_of(child); child.parent;) {
    const Layer parent = get_layer(snapshot, child.parent);
    const double parent_size = size_of(parent);
    // One that is too large to count may be of any size, so it is the last resort.
    if (const double cost = parent_size >= estimate_bytes_max
                                ? std::numeric_limits<double>::max()
                                : std::pow(parent_size, 1.25) / child_size;
        cost < least_cost) {
      least_cost = cost;
      best = top;
    }
    top = std::exchange(child, parent).parent;
    child_size = parent_size;
  }
  return best;
}

}  // namespace

std::optional<Serial> Folding::first_listed(const Snapshot& snapshot, Entry list) const {
  std::optional<Serial> first;
  const std::string prefix = catalog_key(list, "");
  for_each_in_catalog(snapshot, prefix, prefix, [&](std::string_view id, std::string_view) {
    if (!damaged_.contains(Serial(id))) first = Serial(id);
    return !first;
  });
  return first;
}

// A move can be left at any step, but a copy must not have its layers changed under it.
void Folding::choose_task(Batch& batch) {
  const Snapshot& snapshot = batch.snapshot();
  if (task_ && !find_layer(snapshot, task_->child)) task_.reset();
  if (task_ && task_->kind == Task::Kind::copy_up) return;

  for (std::size_t done = 0; done < step_rows_max; ++done) {
    const auto too_deep = first_listed(snapshot, Entry::too_deep);
    if (!too_deep && task_) return;
    const auto id = too_deep ? too_deep : first_listed(snapshot, Entry::foldable);
    if (!id) return;
    listed_ = *id;
    const auto layer = find_layer(snapshot, *id);
    if (layer && too_deep && stack_of(snapshot, *id).size() > stack_depth_max) {
      const Serial child = best_child_for_a_copy(snapshot, *id);
      task_ = {Task::Kind::copy_up, child, get_layer(snapshot, child).parent};
      return;
    }
    if (layer && !too_deep && layer->parent && get_layer(snapshot, layer->parent).holders == 1) {
      const Serial below = get_layer(snapshot, layer->parent).rows;
      const bool goes_up =
          is_of_format_1(below.bytes()) || is_smaller(snapshot, below, layer->rows);
      task_ = {goes_up ? Task::Kind::move_up : Task::Kind::move_down, *id, layer->parent};
      return;
    }
    batch.erase(catalog_key(too_deep ? Entry::too_deep : Entry::foldable, id->bytes()));
  }
}

void Folding::advance(Batch& batch, LayerGraph& graph) {
  Task& task = task_.value();
  const Layer child = get_layer(batch.snapshot(), task.child);
  const Layer parent = get_layer(batch.snapshot(), task.parent);
  const bool goes_down = task.kind == Task::Kind::move_down;
  const bool moves = task.kind != Task::Kind::copy_up;
  const Serial source = goes_down ? child.rows : parent.rows;

  const Slice slice = read_slice(batch.snapshot(), source, task.next_key);
  LayerWriter target(batch, graph, goes_down ? parent.rows : child.rows);
  if (goes_down) {
    for (const Row& row : slice.rows) store(target, row, !parent.parent);
  } else {
    store_upwards(batch.snapshot(), child.rows, target, slice.rows, moves && !parent.parent);
  }
  target.finish();
  // The child may have been written to behind the walk, so a move down ends with one whole walk.
  if (!slice.next_key && (!goes_down || task.next_key.empty())) {
    graph.skip_parent(task.child, goes_down);
    return task_.reset();
  }
  if (moves) {
    LayerWriter emptied(batch, graph, source);
    for (const Row& row : slice.rows) emptied.erase(row.key);
    emptied.finish();
  }
  task.next_key = slice.next_key.value_or("");
}

Folding::Work Folding::step(Batch& batch, LayerGraph& graph) {
  const Batch::Mark start = batch.mark();
  try {
    choose_task(batch);
    if (task_) advance(batch, graph);
  } catch (const Damage&) {
    batch.roll_back(start);
    task_.reset();
    if (!damaged_.insert(listed_).second) return Work::none;
  }
  if (first_listed(batch.snapshot(), Entry::too_deep)) return Work::urgent;
  return task_ || first_listed(batch.snapshot(), Entry::foldable) ? Work::some : Work::none;
}

}  // namespace lazulite
