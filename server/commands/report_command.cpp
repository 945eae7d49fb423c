#include "server/commands/report_command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "odata/encoding.h"
#include "server/client/table_client.h"
#include "server/commands/connection_option.h"
#include "server/commands/report.h"
#include "server/terminal/wording.h"

namespace lazulite {
namespace {

struct ReportOptions {
  std::string fail_on;
  std::map<std::string, std::string> cost_parameters;
};

std::string cost_path(const ReportOptions& options) {
  std::string query;
  for (const auto& [name, value] : options.cost_parameters) {
    if (!value.empty())
      query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name, percent_encode(value));
  }
  return "/$lazulite/cost" + query;
}

void report(Endpoint endpoint, const ReportOptions& options) {
  TableClient client(std::move(endpoint));
  const auto cost = client.call("GET", cost_path(options)).body;
  const auto queries = client.call("GET", "/$lazulite/queries").body;
  const auto tables = client.call("GET", "/$lazulite/tables").body;
  print_queries(std::cout, queries);
  print_tables(std::cout << '\n', tables);
  print_cost(std::cout << '\n', cost);

  if (options.fail_on.empty()) return;
  const bool only_tables = options.fail_on == plan_class_name(PlanClass::table_scan);
  const auto scans =
      count_reads_from(only_tables ? PlanClass::table_scan : PlanClass::partition_scan, queries);
  if (scans == 0) return;
  throw std::runtime_error(fmt::format("{} scanned {} (--fail-on {})", counted(scans, "request"),
                                       only_tables ? "a table" : "a partition or a table",
                                       options.fail_on));
}

}  // namespace

void add_report_command(CLI::App& app) {
  const auto options = std::make_shared<ReportOptions>();
  auto& cost = options->cost_parameters;
  CLI::App* command = app.add_subcommand(
      "report",
      "Print the query shapes, the largest and hottest partitions, and the cost on Azure");
  command
      ->add_option("--fail-on", options->fail_on,
                   "Exit with 1 if there has been a query of this class or a dearer one")
      ->check(CLI::IsMember({"table-scan", "partition-scan"}));
  CLI::Option* storage =
      command->add_option("--storage-price", cost["storagePrice"], "The price of a GB-month")
          ->type_name("PRICE");
  CLI::Option* transactions = command
                                  ->add_option("--transaction-price", cost["transactionPrice"],
                                               "The price of 10,000 transactions")
                                  ->type_name("PRICE")
                                  ->needs(storage);
  storage->needs(transactions);
  command->add_option("--currency", cost["currency"], "The currency of those prices")
      ->needs(storage);
  command
      ->add_option("--monthly-transactions", cost["monthlyTransactions"],
                   "Transactions in a month; by default, the rate seen so far goes on")
      ->type_name("N");
  command->callback(
      [options, endpoint = add_connection_option(*command)] { report(endpoint(), *options); });
}

}  // namespace lazulite
