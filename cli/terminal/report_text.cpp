#include "cli/terminal/report_text.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <cmath>

#include "odata/model/wording.h"

namespace lazulite {
namespace {

using Json = simdjson::dom::element;

constexpr std::size_t partitions_shown = 3;

// The server's text holds what its clients sent, which must not drive the terminal.
std::string text(Json json, std::string_view name) {
  return displayable(json[name].get_string().value());
}

double number(Json json, std::string_view name) { return json[name].get_double().value(); }

simdjson::dom::array list(Json json, std::string_view name) {
  return json[name].get_array().value();
}

std::string count(Json json, std::string_view name) {
  return grouped(std::llround(number(json, name)));
}

std::string size_text(Json json, std::string_view name) {
  constexpr std::array<std::string_view, 5> units{"B", "KiB", "MiB", "GiB", "TiB"};
  double size = number(json, name);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
  return fmt::format("{:.{}f} {}", size, unit == 0 ? 0 : 1, units[unit]);
}

std::string billed_size(Json json) { return size_text(json, "billedBytes"); }

template <typename Describe>
void print_partitions(std::ostream& out, Json table, std::string_view name, Describe describe) {
  std::size_t shown = 0;
  for (const Json partition : list(table, name)) {
    if (shown == partitions_shown) break;
    out << fmt::format("    {:<7}  '{}': {}\n", shown++ == 0 ? name : "",
                       text(partition, "partitionKey"), describe(partition));
  }
}

}  // namespace

void print_queries(std::ostream& out, std::string_view queries_json) {
  simdjson::dom::parser parser;
  const Json report = parser.parse(queries_json.data(), queries_json.size());
  const auto print_row = [&](const auto&... cells) {
    out << fmt::format("  {:<14} {:>9} {:>13} {:>11} {:>11} {:>8}  {}\n", cells...);
  };
  out << "Queries\n";
  if (list(report, "queries").size() == 0) {
    out << "  None yet.\n";
    return;
  }
  print_row("PLAN", "COUNT", "AZURE READS", "ROWS READ", "RETURNED", "MEAN MS", "TABLE AND SHAPE");
  for (const Json query : list(report, "queries")) {
    const auto shape = text(query, "shape");
    print_row(text(query, "plan"), count(query, "count"), count(query, "azureRowsRead"),
              count(query, "rowsRead"), count(query, "rowsReturned"),
              fmt::format("{:.2f}", number(query, "meanMs")),
              fmt::format("{}: {}", text(query, "table"), shape.empty() ? "no filter" : shape));
    for (const Json index : list(query, "indexes")) {
      out << fmt::format("    Served here by an index of {}, which Azure does not have.\n",
                         displayable(index.get_string().value()));
    }
    if (query["warning"].is_string()) out << "    Warning: " << text(query, "warning") << '\n';
    if (!query["advice"].is_null()) out << "    " << text(query, "advice") << '\n';
  }
  if (number(report, "unlisted") > 0)
    out << fmt::format("  Reads of cheaper shapes, not listed: {}\n", count(report, "unlisted"));
}

void print_tables(std::ostream& out, std::string_view tables_json) {
  simdjson::dom::parser parser;
  const Json report = parser.parse(tables_json.data(), tables_json.size());
  out << "Tables\n";
  if (list(report, "tables").size() == 0) out << "  None yet.\n";
  for (const Json table : list(report, "tables")) {
    out << fmt::format("  {}: rows {}, partitions {}, billed {}\n", text(table, "name"),
                       count(table, "rows"), count(table, "partitions"), billed_size(table));
    print_partitions(out, table, "largest", [](Json partition) {
      return fmt::format("rows {}, billed {}", count(partition, "rows"), billed_size(partition));
    });
    print_partitions(out, table, "hottest", [&](Json partition) {
      return fmt::format(
          "{} entities/s at its peak, {:.0f}% of Azure's {}", count(partition, "peakPerSecond"),
          100 * number(partition, "shareOfTarget"), count(report, "partitionTarget"));
    });
  }
}

void print_cost(std::ostream& out, std::string_view cost_json) {
  simdjson::dom::parser parser;
  const Json cost = parser.parse(cost_json.data(), cost_json.size());
  const auto print_row = [&](std::string_view label, std::string_view name,
                             const std::string& basis) {
    const auto amount = fmt::format("{} {:.2f}", text(cost, "currency"), number(cost, name));
    out << fmt::format("  {:<12} {:>14}  {}\n", label, amount, basis);
  };
  out << "Cost for a month\n";
  print_row("Storage", "storageCost",
            fmt::format("{} at {} for a GB", billed_size(cost), number(cost, "storagePrice")));
  print_row("Transactions", "transactionCost",
            fmt::format("{} at {} for 10,000 (seen: {} in {} s)",
                        count(cost, "monthlyTransactions"), number(cost, "transactionPrice"),
                        count(cost, "observedTransactions"), count(cost, "observedSeconds")));
  print_row("Total", "monthlyCost", text(cost, "prices"));
}

void print_indexes(std::ostream& out, std::string_view indexes_json) {
  simdjson::dom::parser parser;
  const auto indexes = list(parser.parse(indexes_json.data(), indexes_json.size()), "indexes");
  std::size_t table_width = 5;
  for (const Json index : indexes) table_width = std::max(table_width, text(index, "table").size());
  const auto print_row = [&](const std::string& table, const auto&... cells) {
    out << fmt::format("{:<{}}  ", table, table_width)
        << fmt::format("{:<9}  {:<8}  {:>10}  {}\n", cells...);
  };
  print_row("TABLE", "KIND", "STATE", "SIZE", "PROPERTY");
  for (const Json index : indexes) {
    print_row(text(index, "table"), index["automatic"].get_bool().value() ? "automatic" : "added",
              text(index, "state"), size_text(index, "bytes"), text(index, "property"));
  }
}

bool is_index_ready(std::string_view indexes_json, std::string_view property) {
  simdjson::dom::parser parser;
  for (const Json index : list(parser.parse(indexes_json.data(), indexes_json.size()), "indexes")) {
    if (index["property"].get_string().value() != property) continue;
    if (index["state"].get_string().value() == "failed") {
      throw std::runtime_error(
          "the index could not be built: the disk is nearly full, a row is damaged, or the table "
          "has all the indexes that it may");
    }
    return text(index, "state") == "ready";
  }
  throw std::runtime_error("the index was dropped before it had been built");
}

std::uint64_t count_reads_from(PlanClass cheapest, std::string_view queries_json) {
  simdjson::dom::parser parser;
  const Json report = parser.parse(queries_json.data(), queries_json.size());
  std::uint64_t reads = 0;
  for (const PlanClass plan :
       {PlanClass::point, PlanClass::row_range, PlanClass::partition_scan, PlanClass::table_scan}) {
    if (plan >= cheapest) reads += report["plans"][plan_class_name(plan)].get_uint64().value();
  }
  return reads;
}

}  // namespace lazulite
