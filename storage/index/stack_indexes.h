#pragma once

#include <map>

#include "storage/index/index.h"
#include "storage/layers/layer_graph.h"

namespace lazulite {

// The indexes of a table's layers, for one query. The members can throw as a Snapshot does.
class StackIndexes {
 public:
  // A layer that has no index of its own, as that of an older fork, may have this many rows.
  static constexpr std::size_t unindexed_rows_max = 1024;

  struct Part {
    const Index* index;
    TailSummary tail;
  };
  // The index of one property, over the whole stack.
  struct Whole {
    std::vector<Part> parts;
    std::vector<std::string> unindexed_keys;
    TypeSet types = 0;
  };

  StackIndexes(const Snapshot& snapshot, const Stack& stack);

  const Snapshot& snapshot() const { return snapshot_; }
  // Whether some layer has an index of a property that the filter names.
  bool may_serve(const Filter& filter) const;
  // Null unless it has been built.
  const Whole* find(std::string_view property);

  // An estimate, from whichever indexes there are.
  std::size_t rows_in(const KeyRanges& ranges);

 private:
  Part part_of(const Index& index);
  std::optional<Whole> gather(std::string_view property);
  std::int64_t rows_in(const KeyRange& range);

  const Snapshot& snapshot_;
  const Stack& stack_;
  boost::container::small_vector<Indexes, 2> layers_;
  std::vector<Part> parts_read_;
  std::map<std::string, std::optional<Whole>, std::less<>> found_;
};

}  // namespace lazulite
