#include "cli/client/table_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/client/service_error.h"
#include "cli/terminal/progress.h"
#include "files/streams/spool.h"
#include "odata/filter/type_mismatch.h"
#include "odata/model/error.h"
#include "odata/model/limits.h"
#include "odata/model/wording.h"
#include "platform/stop_signals.h"

namespace lazulite {
namespace {

// Azurite stores what Azure refuses.
struct UnreadableRow : std::runtime_error {
  UnreadableRow(const ApiError& error, std::string_view json)
      : runtime_error(fmt::format("{}, in the row {}", displayable(error.what()),
                                  displayable(excerpt(json, 300)))) {}
};

// Finds the type mismatches that a service which sends no warning lets a client see.
class TypeCheck {
 public:
  explicit TypeCheck(TableQuery query) : query_(std::move(query)) {
    if (query_.allows_type_mismatch || !is_utf8(query_.filter)) return;
    try {
      filter_ = parse_filter(query_.filter);
    } catch (const ApiError&) {
      return;  // the service refuses it in its own words, or knows more of OData
    }
    refuse_mismatch();
    collect_properties(filter_);
    select_compared_properties();
  }

  const TableQuery& query() const { return query_; }
  bool depends_on_rows() const { return !compared_.empty(); }

  // Takes a row of `query()`, and leaves one of the query that was asked for.
  void pass(ParsedEntity& row) const {
    if (!depends_on_rows()) return;
    filter_.note_mismatches({.properties = PropertiesView(row.properties)});
    refuse_mismatch();
    if (unasked_.empty()) return;
    auto properties = PropertiesView(row.properties).to_vector();
    std::erase_if(properties,
                  [&](const Property& property) { return unasked_.contains(property.name); });
    row.properties = pack_properties(properties);
  }

 private:
  using Names = std::set<std::string, std::less<>>;

  void refuse_mismatch() const {
    if (const auto warning = find_type_mismatch(filter_)) throw TypeMismatch(*warning);
  }

  void collect_properties(const Filter& filter) {
    if (filter.kind == Filter::Kind::comparison &&
        filter.comparison.field == Comparison::Field::custom)
      compared_.insert(filter.comparison.name);
    for (const Filter& operand : filter.operands) collect_properties(operand);
  }

  void select_compared_properties() {
    const auto selected = split_list(query_.select, ',');
    if (selected.empty() || std::ranges::count(selected, "*") > 0) return;
    for (const std::string& name : compared_) {
      if (std::ranges::count(selected, name) == 0 &&
          selected.size() + unasked_.size() < limits::select_names_max)
        unasked_.insert(name);
    }
    for (const std::string& name : unasked_) query_.select.append(",").append(name);
  }

  TableQuery query_;
  Filter filter_;
  Names compared_;  // the custom properties in the filter
  Names unasked_;   // those of them that only this check selects
};

void read_rows(TableClient& client, const TableQuery& query,
               const std::function<void(ParsedEntity)>& visit, Delivery delivery) {
  const TypeCheck check(query);
  const auto row_of = [&](std::string_view json) {
    platform::throw_if_interrupted();
    try {
      ParsedEntity row = parse_entity(json);
      check.pass(row);
      return row;
    } catch (const ApiError& error) {
      throw UnreadableRow(error, json);
    }
  };
  if (delivery == Delivery::at_once || !check.depends_on_rows())
    return client.query(check.query(), [&](std::string_view json) { visit(row_of(json)); });

  Spool held;
  {
    Progress progress("Reading " + query.table, "row");
    client.query(check.query(), [&](std::string_view json) {
      row_of(json);
      held.append(json);
      progress.advance();
    });
  }
  Spool::Reader rows(held, 0, held.size(), 256 << 10);
  while (const auto json = rows.next()) visit(row_of(*json));
}

}  // namespace

void for_each_row(TableClient& client, const TableQuery& query,
                  const std::function<void(ParsedEntity)>& visit, Delivery delivery) {
  const auto fail = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("cannot read {} at {}: {}", displayable(query.table),
                                         client.endpoint().url(), cause));
  };
  try {
    read_rows(client, query, visit, delivery);
  } catch (const TypeMismatch& warning) {
    throw std::runtime_error(
        fmt::format("{} (--allow-type-mismatch runs the filter as it is)", warning.what()));
  } catch (const UnreadableRow& error) {
    fail(error.what());
  } catch (const ServiceError& error) {
    fail(error.what());
  }
}

}  // namespace lazulite
