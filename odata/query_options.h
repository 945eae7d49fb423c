#pragma once

#include <optional>
#include <string>
#include <vector>

#include "odata/filter.h"
#include "odata/query_string.h"

namespace lazulite {

struct QueryOptions {
  Filter filter;
  std::vector<std::string> select;  // without repeats; empty for every property
  std::size_t top = 0;              // the page size
};

// Reads $filter, $select and $top. Throws ApiError, 501 for the options that Azure lacks.
QueryOptions parse_query_options(const QueryString& query);

}  // namespace lazulite
