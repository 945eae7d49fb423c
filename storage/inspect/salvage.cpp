#include "storage/inspect/salvage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "odata/model/text.h"
#include "storage/inspect/folder_view.h"
#include "storage/inspect/new_folder.h"
#include "storage/layers/layer_graph.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

constexpr std::size_t held_sizes_max = 100'000;

template <typename Read>
auto if_sound(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Damage&) {
    return std::nullopt;
  }
}

// Each table becomes one layer of its own, unless it had the very stack of another.
class Salvager {
 public:
  Salvager(FolderView& view, const std::filesystem::path& file)
      : view_(view), snapshot_(view.snapshot()), sequence_(now, view.clock()), tree_(file) {
    snapshot_.tree.lost = &lost_keys_;
  }

  Salvage run(const std::string& account) {
    if (const auto& damage = view_.log_damage())
      result_.other_losses.push_back(*damage +
                                     ": the latest writes may be missing, and their rows older");
    read_catalog();
    for (const auto& [name, table] : tables_) {
      std::string_view rest = name;
      save_table(std::string(take_until(rest, '\0')), table, sound_part_of_stack(table.id));
    }
    if (is_catalog_damaged_) save_rows_of_no_table(account);
    for (const auto& [top, copy] : copies_)
      catalog_[catalog_key(Entry::layer, copy.layer.rows.bytes())] = encode_layer(copy.layer);
    for (const auto& [key, value] : catalog_) tree_.put(key, value);
    tree_.finish(sequence_.last());
    return std::move(result_);
  }

 private:
  struct Copy {
    Layer layer;
    SalvagedTable counts;
  };

  void read_catalog() {
    SnapshotCursor cursor(snapshot_);
    for (bool found = cursor.seek("", std::string(Serial(1).bytes())); found;
         found = cursor.next()) {
      const auto entry = static_cast<Entry>(cursor.key()[Serial::size]);
      const auto name = cursor.key().substr(key_head_bytes);
      const auto value = if_sound([&] { return cursor.value(); });
      is_catalog_damaged_ |= !value;
      if (!value || name.starts_with(draft_prefix)) continue;
      if (entry == Entry::table) tables_.emplace(name, decode_table(*value));
      if (entry == Entry::layer) layers_.emplace(Serial(name), decode_layer(*value));
      if (entry == Entry::branch || entry == Entry::service) catalog_.emplace(cursor.key(), *value);
    }
    is_catalog_damaged_ |= std::ranges::any_of(
        lost_keys_, [](const KeyRange& keys) { return keys.begin < Serial(1).bytes(); });
    if (is_catalog_damaged_)
      result_.other_losses.emplace_back(
          "a part of the catalog is damaged: tables, forks, snapshots or settings may be missing");
  }

  Stack sound_part_of_stack(Serial id) const {
    Stack stack;
    for (auto layer = layers_.find(id); layer != layers_.end();
         layer = layers_.find(layer->second.parent))
      stack.push_back(layer->second.rows);
    return stack;
  }

  bool is_of_an_index(Serial id) const {
    StackCursor cursor(snapshot_, {&id, 1});
    return cursor.seek("") && cursor.key().front() <= entry_space;
  }

  void save_rows_of_no_table(const std::string& account) {
    int count = 0;
    for (const Serial layer : view_.layers_with_keys()) {
      if (!layers_read_.contains(layer) && !is_of_an_index(layer))
        save_table(account, {Serial(sequence_.next()), fmt::format("salvaged{}", ++count)},
                   {layer});
    }
  }

  void save_table(const std::string& account, Table table, const Stack& stack) {
    layers_read_.insert(stack.begin(), stack.end());
    auto copy = copies_.find(table.id);
    if (copy == copies_.end()) {
      const Serial layer(sequence_.next());
      copy = copies_.emplace(table.id, Copy{{.rows = layer, .holders = 0}, copy_rows(stack, layer)})
                 .first;
    }
    ++copy->second.layer.holders;
    table.id = copy->second.layer.rows;
    catalog_[table_key(account, table.name)] = encode_table(table);
    SalvagedTable& line = result_.tables.emplace_back(copy->second.counts);
    line.account = account;
    line.name = table.name;
  }

  // A row that an upper layer may have changed or deleted is as good as lost.
  bool may_be_hidden(const Stack& stack, const StackCursor& cursor) const {
    return std::ranges::any_of(layers_of(stack).first(cursor.depth()), [&](Serial upper) {
      return std::ranges::any_of(lost_keys_, [&](const KeyRange& keys) {
        return keys.contains(layer_key(upper, cursor.key()));
      });
    });
  }

  bool has_lost_any(const Stack& stack, char space) const {
    return std::ranges::any_of(stack, [&](Serial layer) {
      const KeyRanges own{
          {layer_key(layer, key_in(space, "")), layer_key(layer, key_in(space, after_all_keys))}};
      return !intersect(own, normalize(lost_keys_)).empty();
    });
  }

  SalvagedTable copy_rows(const Stack& stack, Serial layer) {
    SalvagedTable counts;
    std::uint64_t on_record = 0;
    bool is_record_whole = true;
    RecordReader records;
    StackCursor cursor(snapshot_, layers_of(stack));
    const auto take = [&] {
      const bool is_row = cursor.key().starts_with(row_space);
      const auto value =
          may_be_hidden(stack, cursor) ? std::nullopt : if_sound([&] { return cursor.value(); });
      if (value && value->empty()) return;
      if (!is_row) {
        is_record_whole &= value.has_value();
        if (value) on_record += decode_partition_size(*value).rows;
      } else if (!value || !records.is_intact(cursor.key().substr(1), *value)) {
        ++counts.lost;
      } else {
        tree_.put(layer_key(layer, cursor.key()), *value);
        count_row(layer, records.read(cursor.key().substr(1), *value));
        ++counts.saved;
      }
    };
    // A garbled page of format 1 ends the walk.
    const auto reached_end = if_sound([&] {
      for (bool found = cursor.seek(""); found; found = cursor.next()) take();
      return true;
    });
    store_sizes(layer);
    is_record_whole = is_record_whole && !has_lost_any(stack, partition_space) &&
                      (reached_end || counts.saved > 0);
    if (is_record_whole) counts.lost = on_record - std::min(on_record, counts.saved);
    counts.may_have_lost_more =
        !is_record_whole && (!reached_end || has_lost_any(stack, row_space));
    return counts;
  }

  void count_row(Serial layer, const EntityView& entity) {
    if (sizes_.empty() || sizes_.back().first != entity.partition_key) {
      if (sizes_.size() == held_sizes_max) store_sizes(layer);
      sizes_.emplace_back(entity.partition_key, PartitionSize());
    }
    ++sizes_.back().second.rows;
    sizes_.back().second.billed_bytes += static_cast<std::int64_t>(billed_bytes(entity));
  }

  void store_sizes(Serial layer) {
    for (const auto& [key, size] : std::exchange(sizes_, {}))
      tree_.put(layer_key(layer, key_in(partition_space, key)), bytes_of(size));
  }

  FolderView& view_;
  Snapshot& snapshot_;
  std::vector<KeyRange> lost_keys_;
  bool is_catalog_damaged_ = false;
  std::map<std::string, Table> tables_;
  std::map<Serial, Layer> layers_;
  std::set<Serial> layers_read_;

  Sequence sequence_;
  TreeBuilder tree_;
  std::map<std::string, std::string> catalog_;
  std::map<TableId, Copy> copies_;
  std::vector<std::pair<std::string, PartitionSize>> sizes_;
  Salvage result_;
};

}  // namespace

Salvage salvage(const std::filesystem::path& folder, const std::filesystem::path& destination,
                const std::string& account) {
  FolderView view(folder);
  Salvage result;
  make_data_folder(destination, [&](const std::filesystem::path& file) {
    result = Salvager(view, file).run(account);
  });
  return result;
}

}  // namespace lazulite
