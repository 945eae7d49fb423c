#include "odata/filter/type_mismatch.h"
#include "odata/model/names.h"
#include "server/table/scans.h"
#include "storage/indexer.h"

namespace lazulite {
namespace {

// A page ends early, with a token, at either bound. Azure's does too.
struct Budget {
  std::size_t work;  // as ScanLimits counts it
  std::size_t bytes;
};
constexpr Budget brief_budget{2500, 1 << 20};
constexpr Budget page_budget{page_rows_read_max, 4 << 20};

// An estimate must not cost much more than the query does.
constexpr std::size_t partitions_counted_max = 500;

class EntityScan final : public Scan {
 public:
  EntityScan(const Call& call, const operations::QueryEntities& query, std::size_t rows,
             const Store& store)
      : call_(call),
        query_(query),
        rows_(rows),
        indexer_(store.indexer()),
        reader_(store.read()),
        table_(reader_.find_table(call.account(), call.operation.table)),
        plan_(make_plan(query.options.filter)),
        next_(query.next),
        list_(call.operation.style.writer->list(call.target.address.links(), call.operation.table,
                                                query.options.select)) {
    if (call.grant.range) plan_.ranges = intersect(plan_.ranges, {*call.grant.range});
    // Such a page could never advance, so it gets no token.
    if (query.options.top == 0) plan_.ranges.clear();
  }

  Progress advance_briefly() override { return advance(brief_budget, false); }
  void advance_to_the_end() override { advance(page_budget, true); }
  std::size_t bytes_held() const override { return list_->size(); }

  Outcome finish() override {
    if (!table_) return {EntityFailure{0, no_such_table(call_.operation.table)}};
    const std::size_t rows_passed_over = rows_that_alternatives_span();
    indexer_.note_scan(call_.account(), *table_, plan_, counts_, index_use_);
    return {.what = outcomes::EntityPage{list_->finish(), std::move(next_)},
            .plan_class = query_.plan_class,
            .rows_read = counts_.rows_read,
            .azure_rows_read = std::max(rows_spanned_, rows_passed_over),
            .rows_returned = counts_.rows_returned,
            .indexes = std::move(index_use_.properties),
            .warning = find_type_mismatch(plan_.residual)};
  }

 private:
  // Azure reads the whole partition or table for those. That is known only of a query that is
  // answered in one page.
  std::size_t rows_that_alternatives_span() {
    const Filter& filter = query_.options.filter;
    if (query_.plan_class < PlanClass::partition_scan || !has_key_alternatives(filter) ||
        query_.next || next_ || counts_.rows_returned == rows_ || call_.grant.range)
      return 0;
    reader_.wait_for_disk(true);
    if (const auto partition = pinned_partition(filter))
      return static_cast<std::size_t>(reader_.partition_size(table_->id, *partition).rows);
    if (query_.plan_class != PlanClass::table_scan) return 0;
    std::size_t rows = 0;
    std::size_t partitions = 0;
    reader_.for_each_partition(table_->id, [&](std::string_view, PartitionSize size) {
      rows += static_cast<std::size_t>(size.rows);
      return ++partitions < partitions_counted_max;
    });
    return rows;
  }

  Progress advance(Budget budget, bool may_wait) {
    if (!table_) return Progress::complete;
    reader_.wait_for_disk(may_wait);
    if (next_)
      plan_.ranges = intersect(plan_.ranges, {{sort_key(next_->partition_key, next_->row_key)}});
    const ScanLimits limits{rows_ - counts_.rows_returned, budget.work - counts_.work, !next_};
    ScanResult scan = reader_.scan(table_->id, plan_, limits, [&](const EntityView& entity) {
      list_->add(entity);
      return list_->size() < budget.bytes;
    });
    counts_.add(scan);
    rows_spanned_ += scan.rows_spanned;
    index_use_.add(scan.indexes);
    if (scan.next || !scan.is_cold) next_ = std::move(scan.next);
    if (scan.is_cold) return Progress::needs_disk;
    const bool is_complete = !next_ || counts_.rows_returned == rows_ ||
                             counts_.work >= page_budget.work || list_->size() >= page_budget.bytes;
    return is_complete ? Progress::complete : Progress::needs_time;
  }

  const Call& call_;
  const operations::QueryEntities& query_;
  const std::size_t rows_;
  Indexer& indexer_;
  Reader reader_;
  const std::optional<Table> table_;
  Plan plan_;
  std::optional<EntityKey> next_;
  const std::unique_ptr<ListWriter> list_;
  ScanCounts counts_;
  std::size_t rows_spanned_ = 0;
  IndexUse index_use_;
};

}  // namespace

std::unique_ptr<Scan> start_scan(const Call& call, const operations::QueryEntities& query,
                                 std::size_t rows, const Store& store) {
  return std::make_unique<EntityScan>(call, query, rows, store);
}

}  // namespace lazulite
