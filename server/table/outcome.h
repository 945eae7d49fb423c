#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "odata/filter/plan_class.h"
#include "odata/model/entity.h"

namespace lazulite {

namespace outcomes {

struct Done {};
struct Accepted {};
struct TableCreated {};
struct OneTable {
  std::string name;
};
struct TablePage {
  std::vector<std::string> names;
  std::optional<std::string> next;
};
struct Document {
  std::string xml;
};

// Rows are put in their payload format while they are read, which saves a copy of each.
struct OneEntity {
  std::string payload;
  DateTime timestamp;
};
struct EntityPage {
  std::string payload;
  std::optional<EntityKey> next;
};
struct Written {
  std::vector<Stored> entities;  // one for each write
};

// A fault rule ends the connection.
struct NoReply {
  bool was_carried_out;
};

}  // namespace outcomes

// A page of a scan ends after about this many small rows.
inline constexpr std::size_t page_rows_read_max = 1'000'000;

// What came of an Operation, and what it cost.
struct Outcome {
  // An ApiError is the whole request's, also of a batch.
  using What = std::variant<outcomes::Done, outcomes::Accepted, outcomes::TableCreated,
                            outcomes::OneTable, outcomes::TablePage, outcomes::Document,
                            outcomes::OneEntity, outcomes::EntityPage, outcomes::Written,
                            outcomes::NoReply, EntityFailure, ApiError>;

  What what;
  std::optional<PlanClass> plan_class;  // of a read of entities
  std::size_t rows_read = 0;
  std::size_t azure_rows_read = 0;  // the same, or an estimate where we have read less
  std::size_t rows_returned = 0;
  std::vector<std::string> indexes;  // their properties
  std::optional<std::string> warning;

  // Whether the service failed, as opposed to refusing.
  bool is_failure() const {
    if (const auto* none = std::get_if<outcomes::NoReply>(&what)) return !none->was_carried_out;
    const auto* error = std::get_if<ApiError>(&what);
    return error != nullptr && error->kind->status >= 500;
  }
};

}  // namespace lazulite
