#include "storage/inspect/check_index.h"

#include <fmt/format.h>

#include "odata/model/text.h"
#include "storage/index/entry_cursor.h"
#include "storage/index/run_writer.h"
#include "storage/layers/record.h"
#include "storage/layers/stack_cursor.h"
#include "storage/tree/checksum.h"

namespace lazulite {
namespace {

void require(bool holds, std::string_view finding) {
  if (!holds) throw Damage(std::string(finding));
}

void check_run(const Snapshot& snapshot, Serial id, const Run* listed) {
  const RunSummary summary = summary_of_run(snapshot, id);
  EntryCount count;
  std::string last;
  PartCursor cursor(snapshot, id, PartCursor::Kind::run);
  for (bool found = cursor.seek(""); found; found = cursor.next(), ++count.all) {
    require(cursor.entry() > last, "its entries are out of order");
    last = cursor.entry();
    const std::size_t type = type_of_entry(last);
    if (cursor.mark() == Mark::removed) {
      ++count.removed;
    } else if (type < type_count) {
      const auto key = key_of_entry(last);
      require(summary.first_keys[type] <= key && key <= summary.last_keys[type],
              "the summary of a run leaves out a row");
    }
  }
  require(bytes_of(count) == bytes_of(summary.count) &&
              (listed == nullptr ||
               (listed->entries == count.all && listed->types == summary.as_run(id).types)),
          "a run is not as its summary says");
}

void check_tail(const Snapshot& snapshot, const Index& index) {
  const TailSummary summary = summary_of_tail(snapshot, index);
  PartCursor cursor(snapshot, index.tail, PartCursor::Kind::tail);
  for (bool found = cursor.seek(""); found; found = cursor.next()) {
    require(summary.bytes > 0 && (summary.types & type_bit(type_of_entry(cursor.entry()))) != 0,
            "its tail is not as its summary says");
  }
}

// The two sides come in different orders, so they are compared by the sum of their hashes.
std::uint64_t sum_of_rows(const Snapshot& snapshot, Serial layer, const Index& index,
                          std::string_view end) {
  std::uint64_t sum = 0;
  const auto add = [&](std::string_view entry) { sum += entry.empty() ? 0 : checksum(entry); };
  std::int64_t rows = 0;
  EntryMaker maker(index.property);
  RecordReader records;
  StackCursor cursor(snapshot, {&layer, 1});
  for (bool found = cursor.seek(key_in(row_space, ""), key_in(row_space, end)); found;
       found = cursor.next()) {
    const auto key = cursor.key().substr(1);
    const auto record = cursor.value();
    if (record.empty()) continue;
    add(maker.entry(key, records.read(key, record)));
    add(maker.sample(key));
    ++rows;
  }
  require(rows == summary_of_tail(snapshot, index).rows, "its count of the rows is wrong");
  return sum;
}

std::uint64_t sum_of_entries(const Snapshot& snapshot, const Index& index, std::string_view end) {
  std::uint64_t sum = 0;
  EntryCursor cursor(snapshot, index.tail, index.runs);
  for (bool found = cursor.seek(""); found; found = cursor.next()) {
    if (cursor.is_live() && key_of_entry(cursor.entry()) < end) sum += checksum(cursor.entry());
  }
  return sum;
}

}  // namespace

void check_index(const Snapshot& snapshot, Serial layer, const Index& index) {
  try {
    check_tail(snapshot, index);
    for (const Serial part : index.parts()) {
      const auto listed = std::ranges::find(index.runs, part, &Run::id);
      if (part != index.tail)
        check_run(snapshot, part, listed == index.runs.end() ? nullptr : &*listed);
    }
    const std::string end = index.unbuilt_from.value_or(std::string(sort_key_end));
    require(sum_of_entries(snapshot, index, end) == sum_of_rows(snapshot, layer, index, end),
            "its entries are not those of the rows");
  } catch (const Damage& damage) {
    throw Damage(fmt::format("the index of {}, which lazulite index drop removes: {}",
                             excerpt(index.property), damage.finding()));
  }
}

}  // namespace lazulite
