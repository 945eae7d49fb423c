#pragma once

#include <array>

#include "storage/index/index.h"
#include "storage/index/page.h"

namespace lazulite {

// What a run holds, so far if it is unfinished.
struct RunSummary {
  EntryCount count;
  std::uint64_t bytes = 0;
  std::string next_entry;  // at which its merge is to go on
  // For each type, the least and the greatest sort key of the rows that have it. Empty for none.
  std::array<std::string, type_count> first_keys;
  std::array<std::string, type_count> last_keys;

  Run as_run(Serial id) const;
};

// Throws Damage.
RunSummary summary_of_run(const Snapshot& snapshot, Serial id);

// Packs entries, given in rising order, into pages. Each page is filed under its last entry.
class RunWriter {
 public:
  // To go on with an unfinished run, give its summary.
  explicit RunWriter(RunSummary summary = {}) : summary_(std::move(summary)) {}

  void add(std::string_view entry, Mark mark);
  void pause_at(std::string_view entry) { summary_.next_entry = entry; }
  // Of the pages that it holds.
  std::size_t bytes() const { return bytes_; }
  // Ends the last page, and stores all with the summary.
  Run store(Batch& batch, Serial id);

 private:
  struct Held {
    std::size_t end;  // in `text_`
    Mark mark;
  };

  std::string_view held(std::size_t place) const;
  void end_page();

  RunSummary summary_;
  std::vector<std::pair<std::string, std::string>> pages_;
  std::size_t bytes_ = 0;
  // The page that is being filled.
  std::string text_;
  std::vector<Held> held_;
  std::size_t prefix_bytes_ = 0;
};

}  // namespace lazulite
