#include <limits>

#include "odata/filter/type_mismatch.h"
#include "server/table/scans.h"

namespace lazulite {
namespace {

constexpr std::size_t brief_comparisons = 4000;

bool matches(const Filter& filter, std::string_view table_name) {
  if (filter.is_always_true()) return true;
  const Property name{"TableName", {EdmType::string, table_name}};
  const std::string packed = pack_properties({&name, 1});
  const EntityView table{.properties = PropertiesView(packed)};
  filter.note_mismatches(table);
  return filter.matches(table);
}

// Clients test whether a table exists this way, and need not pay for all the others.
bool names_one_table(const operations::QueryTables& query) {
  const Filter& filter = query.options.filter;
  return filter.kind == Filter::Kind::comparison && filter.comparison.op == Operator::eq &&
         filter.comparison.type == EdmType::string && !query.next_table_name;
}

class TableListScan final : public Scan {
 public:
  TableListScan(const Call& call, const operations::QueryTables& query, std::size_t rows,
                Reader reader)
      : call_(call),
        query_(query),
        rows_(rows),
        reader_(std::move(reader)),
        place_(names_one_table(query) ? query.options.filter.comparison.literal
                                      : query.next_table_name.value_or("")) {}

  Progress advance_briefly() override {
    return advance(brief_comparisons / query_.options.filter.count_comparisons())
               ? Progress::complete
               : Progress::needs_time;
  }
  void advance_to_the_end() override { advance(std::numeric_limits<std::size_t>::max()); }
  std::size_t bytes_held() const override { return page_.names.size() * sizeof(std::string); }

  Outcome finish() override {
    return {.what = std::move(page_), .warning = find_type_mismatch(query_.options.filter)};
  }

 private:
  bool advance(std::size_t tables_max) {
    std::optional<std::string> paused_at;
    reader_.for_each_table(call_.account(), place_, [&](const Table& table) {
      if (tables_max-- > 0) return visit(table) && !names_one_table(query_);
      paused_at = table.name;
      return false;
    });
    if (paused_at) place_ = *paused_at;
    return !paused_at;
  }

  // Says whether the page has room for more.
  bool visit(const Table& table) {
    if (!matches(query_.options.filter, table.name)) return true;
    if (page_.names.size() < rows_) {
      page_.names.push_back(table.name);
      return true;
    }
    if (query_.options.top > 0) page_.next = table.name;
    return false;
  }

  const Call& call_;
  const operations::QueryTables& query_;
  const std::size_t rows_;
  const Reader reader_;
  std::string place_;
  outcomes::TablePage page_;
};

}  // namespace

std::unique_ptr<Scan> start_scan(const Call& call, const operations::QueryTables& query,
                                 std::size_t rows, const Store& store) {
  return std::make_unique<TableListScan>(call, query, rows, store.read());
}

}  // namespace lazulite
