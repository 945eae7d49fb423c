#pragma once

#include "storage/index/tail_writer.h"
#include "storage/layers/record.h"

namespace lazulite {

// Every change to a layer's rows goes through one of these, so that its indexes follow. Keys are
// without the layer's id. An index that cannot follow, for damage, is dropped.
class LayerWriter {
 public:
  LayerWriter(Batch& batch, LayerGraph& graph, Serial layer);

  // An empty value is a tombstone. `is_new` says that the layer has no live row of that key.
  void put(std::string_view key, std::string_view value, bool is_new = false);
  void put_damaged(std::string_view key);
  void erase(std::string_view key);
  // The last call.
  void finish();

 private:
  std::string_view whole_key(std::string_view key);
  void tell_indexes(std::string_view key, std::string_view record, bool is_new);
  void give_up_indexes();

  Batch& batch_;
  LayerGraph& graph_;
  const Serial layer_;
  std::vector<TailWriter> tails_;
  std::string key_;
  std::string buffer_;
  RecordReader old_records_;
  RecordReader new_records_;
};

}  // namespace lazulite
