#include "storage/layers/layer_writer.h"

#include "storage/engine/batch.h"
#include "storage/tree/key_spaces.h"

namespace lazulite {

LayerWriter::LayerWriter(Batch& batch, LayerGraph& graph, Serial layer)
    : batch_(batch), graph_(graph), layer_(layer), key_(layer.bytes()) {
  for (Index& index : indexes_of(batch.snapshot(), layer)) tails_.emplace_back(std::move(index));
}

std::string_view LayerWriter::whole_key(std::string_view key) {
  key_.resize(Serial::size);
  return key_ += key;
}

void LayerWriter::put(std::string_view key, std::string_view value, bool is_new) {
  tell_indexes(key, value, is_new);
  batch_.put(whole_key(key), value);
}

void LayerWriter::put_damaged(std::string_view key) {
  if (key.starts_with(row_space)) give_up_indexes();
  batch_.put_damaged(whole_key(key));
}

void LayerWriter::erase(std::string_view key) {
  tell_indexes(key, "", false);
  batch_.erase(whole_key(key));
}

void LayerWriter::tell_indexes(std::string_view key, std::string_view record, bool is_new) {
  if (tails_.empty() || !key.starts_with(row_space)) return;
  std::string_view old_record;
  try {
    if (!is_new) old_record = batch_.snapshot().get(whole_key(key), buffer_).value_or("");
  } catch (const Damage&) {
    return give_up_indexes();
  }
  key.remove_prefix(1);
  const EntityView before = old_record.empty() ? EntityView{} : old_records_.read(key, old_record);
  const EntityView after = record.empty() ? EntityView{} : new_records_.read(key, record);
  for (TailWriter& tail : tails_)
    tail.change(key, old_record.empty() ? nullptr : &before, record.empty() ? nullptr : &after);
}

void LayerWriter::give_up_indexes() {
  drop_indexes(batch_, layer_);
  tails_.clear();
}

void LayerWriter::finish() {
  for (TailWriter& tail : tails_) {
    try {
      tail.finish(batch_, graph_, layer_);
    } catch (const Damage&) {
      drop_indexes(batch_, layer_, tail.property());
    }
  }
}

}  // namespace lazulite
