#include "storage/index/steps.h"

#include "storage/engine/batch.h"
#include "storage/index/entry_cursor.h"
#include "storage/index/run_writer.h"
#include "storage/index/tail_writer.h"
#include "storage/layers/layer_graph.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"

namespace lazulite {
namespace {

using Runs = std::span<const Run>;

// While writes go on, runs are merged only in such numbers that each entry is copied a few times.
constexpr std::size_t busy_merge_runs_min = 12;
constexpr std::size_t busy_merge_growth = 6;
constexpr std::size_t merge_runs_max = 32;
// In a calm index, each run is this many times the size of all newer ones.
constexpr std::size_t calm_ratio = 16;
// Beyond this, removed entries are cleared out by merging everything.
constexpr std::size_t entries_per_row_max = 3;
constexpr std::size_t entries_always_allowed = 10'000;
// A step holds its snapshot for no longer than it takes to read this many times its own size.
constexpr std::size_t read_per_written_max = 16;
// The writer may have to count them again.
constexpr std::int64_t slice_rows_max = 32 << 10;

bool is_merging(const Run& run) { return static_cast<bool>(run.merging_into); }

Runs smallest_merge_under_way(Runs runs) {
  Runs smallest;
  for (auto first = runs.begin(); first != runs.end();) {
    const auto end = std::find_if(
        first, runs.end(), [&](const Run& run) { return run.merging_into != first->merging_into; });
    if (is_merging(*first) && (smallest.empty() || first->bytes < smallest.front().bytes))
      smallest = {first, end};
    first = end;
  }
  return smallest;
}

Runs busy_merge(Runs runs) {
  for (; runs.size() >= busy_merge_runs_min; runs = runs.subspan(1)) {
    std::uint64_t sum = 0;
    std::uint64_t largest = 0;
    std::size_t best = 0;
    for (std::size_t count = 1;
         count <= std::min(runs.size(), merge_runs_max) && !is_merging(runs[count - 1]); ++count) {
      sum += runs[count - 1].bytes;
      largest = std::max(largest, runs[count - 1].bytes);
      if (count >= busy_merge_runs_min && sum >= busy_merge_growth * largest) best = count;
    }
    if (best > 0) return runs.first(best);
  }
  return {};
}

Runs calm_merge(Runs runs) {
  std::size_t count = 0;
  std::uint64_t newer = 0;
  for (std::size_t place = 0; place < runs.size(); newer += runs[place++].bytes) {
    if (runs[place].bytes <= calm_ratio * newer) count = place + 1;
  }
  return runs.first(count);
}

bool has_much_garbage(const Snapshot& snapshot, const Index& index) {
  const std::uint64_t entries = index.entries();
  if (entries <= entries_always_allowed || index.runs.size() < 2) return false;
  const auto rows = std::max<std::int64_t>(summary_of_tail(snapshot, index).rows, 0);
  return entries > entries_per_row_max * static_cast<std::uint64_t>(rows);
}

Runs next_merge(const Snapshot& snapshot, const Index& index, bool is_calm) {
  const Runs under_way = smallest_merge_under_way(index.runs);
  const bool is_at_rest = under_way.empty() && !index.unbuilt_from;
  if (is_at_rest && has_much_garbage(snapshot, index)) return index.runs;
  if (is_at_rest && is_calm) return calm_merge(index.runs);
  // One that is under way gives way only to a smaller one.
  const Runs fresh = busy_merge(index.runs);
  return !fresh.empty() && (under_way.empty() || fresh.front().bytes < under_way.front().bytes)
             ? fresh
             : under_way;
}

// The index may have been dropped since the step read it. Writes can only have added newer runs.
template <typename Change>
IndexStep changing(Serial layer, Serial id, Change change) {
  return [layer, id, change = std::move(change)](Transaction& transaction) mutable {
    Indexes indexes = indexes_of(transaction.snapshot(), layer);
    const auto index = std::ranges::find(indexes, id, &Index::id);
    if (index == indexes.end()) return;
    change(transaction, *index);
    put_indexes(transaction.batch(), layer, indexes);
  };
}

IndexStep merge_step(const Snapshot& snapshot, Serial layer, const Index& index, Runs inputs,
                     std::size_t bytes) {
  const Serial output = inputs.front().merging_into;
  RunSummary summary = output ? summary_of_run(snapshot, output) : RunSummary();
  const bool hides_nothing = !index.unbuilt_from && &inputs.back() == &index.runs.back();
  EntryCursor cursor(snapshot, {}, inputs);
  bool has_more = cursor.seek(summary.next_entry);
  RunWriter writer(std::move(summary));
  for (std::size_t read = 0;
       has_more && writer.bytes() < bytes && read < read_per_written_max * bytes;
       has_more = cursor.next()) {
    read += cursor.entry().size();
    if (const auto mark = cursor.mark(); mark && (!hides_nothing || cursor.is_live()))
      writer.add(cursor.entry(), hides_nothing ? Mark::added : *mark);
  }
  writer.pause_at(has_more ? cursor.entry() : "");
  auto store = [writer = std::move(writer), first_id = inputs.front().id, count = inputs.size(),
                output, has_more](Transaction& transaction, Index& now) mutable {
    Batch& batch = transaction.batch();
    const Run run = writer.store(batch, output ? output : transaction.layers().issue());
    const auto first = std::ranges::find(now.runs, first_id, &Run::id);
    const std::span merged(first, count);
    if (has_more) {
      for (Run& input : merged) input.merging_into = run.id;
      return;
    }
    for (const Run& input : merged) batch.drop_layer(input.id);
    const auto place = now.runs.erase(first, first + std::ssize(merged));
    if (run.entries == 0) return batch.drop_layer(run.id);
    now.runs.insert(place, run);
  };
  return changing(layer, index.id, std::move(store));
}

std::int64_t count_rows(const Snapshot& snapshot, Serial layer, const KeyRange& keys) {
  std::int64_t rows = 0;
  StackCursor cursor(snapshot, {&layer, 1});
  for (bool found = cursor.seek(key_in(row_space, keys.begin), key_in(row_space, keys.end)); found;
       found = cursor.next())
    rows += cursor.value().empty() ? 0 : 1;
  return rows;
}

// The entries of a slice of a layer's rows.
class Slice {
 public:
  Slice(const Snapshot& snapshot, Serial layer, const Index& index, std::size_t bytes) {
    EntryMaker maker(index.property);
    RecordReader records;
    StackCursor cursor(snapshot, {&layer, 1});
    std::size_t read = 0;
    for (bool found = cursor.seek(key_in(row_space, index.unbuilt_from.value_or("")),
                                  key_in(row_space, after_all_keys));
         found; found = cursor.next()) {
      const auto key = cursor.key().substr(1);
      if (text_.size() >= bytes || rows == slice_rows_max || read >= read_per_written_max * bytes) {
        next_key = key;
        break;
      }
      const auto record = cursor.value();
      read += key.size() + record.size();
      if (record.empty()) continue;
      ++rows;
      hold(maker.entry(key, records.read(key, record)));
      hold(maker.sample(key));
    }
  }

  std::optional<RunWriter> sorted() const {
    if (ends_.empty()) return std::nullopt;
    std::vector<std::string_view> entries;
    entries.reserve(ends_.size());
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
      entries.emplace_back(text_.data() + start, end - start);
      start = end;
    }
    std::ranges::sort(entries);
    RunWriter writer;
    for (const auto entry : entries) writer.add(entry, Mark::added);
    return writer;
  }

  std::int64_t rows = 0;
  std::optional<std::string> next_key;

 private:
  void hold(std::string_view entry) {
    if (!entry.empty()) ends_.push_back(text_.append(entry).size());
  }

  std::string text_;
  std::vector<std::size_t> ends_;
};

// Its run is the oldest, so whatever a write has said since the index began hides it.
IndexStep build_step(const Snapshot& snapshot, Serial layer, const Index& index,
                     std::size_t bytes) {
  const Slice slice(snapshot, layer, index, bytes);
  const KeyRange keys{index.unbuilt_from.value_or(""),
                      slice.next_key.value_or(std::string(sort_key_end))};
  auto store = [layer, keys, commit = snapshot.commit, writer = slice.sorted(), rows = slice.rows,
                next_key = slice.next_key](Transaction& transaction, Index& now) mutable {
    Batch& batch = transaction.batch();
    const bool is_unchanged = batch.bytes() == 0 && batch.snapshot().commit == commit + 1;
    TailSummary summary = summary_of_tail(batch.snapshot(), now);
    summary.rows += is_unchanged ? rows : count_rows(batch.snapshot(), layer, keys);
    batch.put(summary_key(now.tail), bytes_of(summary));
    if (writer) now.runs.push_back(writer->store(batch, transaction.layers().issue()));
    now.unbuilt_from = next_key;
  };
  return changing(layer, index.id, std::move(store));
}

}  // namespace

IndexStep prepare_step(const Snapshot& snapshot, Serial layer, const Index& index, bool is_calm,
                       std::size_t bytes) {
  if (const Runs inputs = next_merge(snapshot, index, is_calm); !inputs.empty())
    return merge_step(snapshot, layer, index, inputs, bytes);
  return index.unbuilt_from ? build_step(snapshot, layer, index, bytes) : nullptr;
}

IndexStep prepare_clearing(Serial layer, const Index& index) {
  if (index.unbuilt_from || std::ranges::any_of(index.runs, is_merging)) return nullptr;
  return changing(layer, index.id, [](Transaction& transaction, Index& now) {
    Batch& batch = transaction.batch();
    seal_tail(batch, transaction.layers(), now, summary_of_tail(batch.snapshot(), now).rows);
    if (now.runs.size() < 2) return;
    const Serial output = RunWriter().store(batch, transaction.layers().issue()).id;
    for (Run& run : now.runs) run.merging_into = output;
  });
}

bool awaits_calm(const Index& index) { return !calm_merge(index.runs).empty(); }

}  // namespace lazulite
