#pragma once

#include <cstdint>
#include <ostream>
#include <string_view>

#include "odata/filter/plan_class.h"

// The control API's insights, as text for a terminal. Each function takes the body of a reply, and
// throws std::exception if that is something else.
namespace lazulite {

void print_queries(std::ostream& out, std::string_view queries_json);
void print_tables(std::ostream& out, std::string_view tables_json);
void print_cost(std::ostream& out, std::string_view cost_json);
void print_indexes(std::ostream& out, std::string_view indexes_json);

bool is_index_ready(std::string_view indexes_json, std::string_view property);

// How many reads were of this class or a dearer one.
std::uint64_t count_reads_from(PlanClass cheapest, std::string_view queries_json);

}  // namespace lazulite
