#include "storage/layers/layer_graph.h"

#include <utility>

#include "storage/index/tail_writer.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {

std::optional<Layer> find_layer(const Snapshot& snapshot, Serial id) {
  const auto value = find_in_catalog(snapshot, catalog_key(Entry::layer, id.bytes()));
  return value ? std::optional(decode_layer(*value)) : std::nullopt;
}

Layer get_layer(const Snapshot& snapshot, Serial id) {
  const auto layer = find_layer(snapshot, id);
  if (!layer) throw Damage("a layer of a table is missing");
  return *layer;
}

Stack stack_of(const Snapshot& snapshot, Serial top) {
  Stack stack;
  while (top) {
    const Layer layer = get_layer(snapshot, top);
    stack.push_back(layer.rows);
    top = layer.parent;
  }
  return stack;
}

PartitionSize size_of_partition(const Snapshot& snapshot, const Stack& stack,
                                std::string_view partition_key) {
  std::string buffer;
  const auto stored =
      find_in_stack(snapshot, layers_of(stack), key_in(partition_space, partition_key), buffer)
          .value_or("");
  return stored.empty() ? PartitionSize{} : decode_partition_size(stored);
}

void LayerGraph::put(Serial id, const Layer& layer) {
  batch_.put(catalog_key(Entry::layer, id.bytes()), encode_layer(layer));
}

void LayerGraph::add_work(Entry kind, Serial id) {
  batch_.put(catalog_key(kind, id.bytes()), "");
  has_added_work_ = true;
}

Serial LayerGraph::add(Serial parent) {
  const Serial id = issue();
  put(id, {id, parent});
  if (!parent) return id;
  Layer below = get_layer(batch_.snapshot(), parent);
  below.children ^= id.number();
  put(parent, below);
  inherit_indexes(batch_, *this, below.rows, id);
  if (below.holders == 1) add_work(Entry::foldable, id);
  if (stack_of(batch_.snapshot(), id).size() > stack_depth_max) add_work(Entry::too_deep, id);
  return id;
}

void LayerGraph::hold(Serial id) {
  Layer layer = get_layer(batch_.snapshot(), id);
  ++layer.holders;
  put(id, layer);
}

void LayerGraph::release(Serial id, Serial child) {
  while (id) {
    Layer layer = get_layer(batch_.snapshot(), id);
    layer.children ^= child.number();
    if (--layer.holders > 0) {
      if (layer.holders == 1 && layer.children != 0)
        add_work(Entry::foldable, Serial(layer.children));
      return put(id, layer);
    }
    batch_.erase(catalog_key(Entry::layer, id.bytes()));
    drop_indexes(batch_, layer.rows);
    batch_.drop_layer(layer.rows);
    child = std::exchange(id, layer.parent);
  }
}

void LayerGraph::skip_parent(Serial id, bool takes_parents_rows) {
  Layer layer = get_layer(batch_.snapshot(), id);
  const Serial parent_id = layer.parent;
  Layer parent = get_layer(batch_.snapshot(), parent_id);
  if (takes_parents_rows) {
    std::swap(layer.rows, parent.rows);
    put(parent_id, parent);
  }
  layer.parent = parent.parent;
  put(id, layer);
  if (layer.parent) {
    Layer grandparent = get_layer(batch_.snapshot(), layer.parent);
    ++grandparent.holders;
    grandparent.children ^= id.number();
    put(layer.parent, grandparent);
  }
  release(parent_id, id);
}

}  // namespace lazulite
