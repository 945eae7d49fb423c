#include "storage/index/run_writer.h"

#include "odata/model/json_text.h"
#include "storage/engine/batch.h"
#include "storage/layers/fields.h"
#include "storage/layers/stack_cursor.h"
#include "storage/tree/pieces.h"

namespace lazulite {
namespace {

// A page is to fill one block of the tree, which also has its key and two bounds of that length.
std::size_t page_bytes_for(std::string_view entry) {
  return whole_value_bytes_max - std::min(3 * entry.size(), whole_value_bytes_max / 2);
}

}  // namespace

Run RunSummary::as_run(Serial id) const {
  Run run{.id = id, .entries = count.all, .bytes = bytes};
  for (std::size_t type = 0; type < type_count; ++type) {
    if (!last_keys[type].empty()) run.types |= type_bit(type);
  }
  return run;
}

RunSummary summary_of_run(const Snapshot& snapshot, Serial id) {
  std::string buffer;
  auto value = snapshot.get(summary_key(id), buffer).value_or("");
  RunSummary summary{decode_field<EntryCount>(take_field(value)),
                     decode_field<std::uint64_t>(take_field(value)),
                     std::string(take_field(value))};
  for (std::size_t type = 0; type < type_count; ++type) {
    summary.first_keys[type] = take_field(value);
    summary.last_keys[type] = take_field(value);
  }
  return summary;
}

std::string_view RunWriter::held(std::size_t place) const {
  const std::size_t start = place == 0 ? 0 : held_[place - 1].end;
  return {text_.data() + start, held_[place].end - start};
}

void RunWriter::add(std::string_view entry, Mark mark) {
  if (!held_.empty()) {
    const std::string_view prefix(text_.data(), prefix_bytes_);
    const std::size_t shared = entry.starts_with(prefix)
                                   ? prefix.size()
                                   : std::ranges::mismatch(prefix, entry).in1 - prefix.begin();
    const std::size_t bytes = sizeof(Page::Header) + (held_.size() + 1) * sizeof(Page::Slot) +
                              text_.size() + entry.size() - held_.size() * shared;
    if (bytes > page_bytes_for(entry)) {
      end_page();
    } else {
      prefix_bytes_ = shared;
    }
  }
  if (held_.empty()) prefix_bytes_ = entry.size();
  text_ += entry;
  held_.push_back({text_.size(), mark});

  const std::size_t type = type_of_entry(entry);
  if (type >= type_count || mark == Mark::removed) return;
  const auto key = key_of_entry(entry);
  std::string& first = summary_.first_keys[type];
  std::string& last = summary_.last_keys[type];
  if (last.empty() || key < first) first = key;
  if (key > last) last = key;
}

void RunWriter::end_page() {
  if (held_.empty()) return;
  const Page::Header header{summary_.count, static_cast<std::uint32_t>(held_.size()),
                            static_cast<std::uint32_t>(prefix_bytes_)};
  const std::size_t slot_bytes = held_.size() * sizeof(Page::Slot);
  std::string page(sizeof header + slot_bytes + text_.size() - (held_.size() - 1) * prefix_bytes_,
                   '\0');
  char* slots = write_raw(page.data(), bytes_of(header));
  char* const suffixes = write_raw(slots + slot_bytes, {text_.data(), prefix_bytes_});
  char* end = suffixes;
  for (std::size_t place = 0; place < held_.size(); ++place) {
    end = write_raw(end, held(place).substr(prefix_bytes_));
    const Mark mark = held_[place].mark;
    const auto slot = static_cast<Page::Slot>(static_cast<unsigned>(end - suffixes) |
                                              static_cast<unsigned>(mark) << Page::mark_shift);
    slots = write_raw(slots, bytes_of(slot));
    summary_.count.removed += mark == Mark::removed ? 1 : 0;
  }
  summary_.count.all += held_.size();
  const auto last = held(held_.size() - 1);
  const std::size_t bytes = page.size() + last.size();
  summary_.bytes += bytes;
  bytes_ += bytes;
  pages_.emplace_back(key_in(entry_space, last), std::move(page));
  held_.clear();
  text_.clear();
}

Run RunWriter::store(Batch& batch, Serial id) {
  end_page();
  std::string value =
      pack_fields({bytes_of(summary_.count), bytes_of(summary_.bytes), summary_.next_entry});
  for (std::size_t type = 0; type < type_count; ++type)
    value += pack_fields({summary_.first_keys[type], summary_.last_keys[type]});
  batch.put(summary_key(id), value);
  for (const auto& [key, page] : pages_) batch.put(layer_key(id, key), page);
  return summary_.as_run(id);
}

}  // namespace lazulite
