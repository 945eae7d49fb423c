#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include <iostream>

#include "cli/commands/commands.h"
#include "cli/completion.h"
#include "cli/server/azurite_options.h"
#include "cli/server/azurite_services.h"
#include "cli/server/greeting.h"
#include "cli/server/options.h"
#include "cli/slips.h"
#include "cli/terminal/progress.h"
#include "platform/terminal.h"

namespace lazulite {
namespace {

constexpr int usage_status = 2;

// They would be ignored: `lazulite --port 10003 reset` would empty the account on port 10002.
void refuse_server_options_before_commands(CLI::App& app, const std::vector<std::string>& typed) {
  for (CLI::App* command : app.get_subcommands(nullptr)) {
    command->preparse_callback([command, &typed](std::size_t) {
      if (typed.front() == command->get_name()) return;
      throw UsageError(command->get_name() + " must come before its options");
    });
  }
}

void run_server(const ServeOptions& options) {
  std::optional<AzuriteServices> azurite;
  if (options.with_azurite) azurite.emplace(options);
  const auto start_azurite = [&] {
    if (azurite) azurite->start();
  };
  serve(options, show_progress, start_azurite,
        [&](const Started& started) { std::cout << greeting(options, started) << std::flush; });
}

// Whatever an option has been given, so that no message quotes a key from it.
void collect_variables(const CLI::App& app, std::vector<std::string>& given) {
  for (const CLI::Option* option : app.get_options()) {
    if (const char* value = std::getenv(option->get_envname().c_str())) given.emplace_back(value);
  }
}

void run(const std::vector<std::string>& arguments, std::vector<std::string>& given) {
  CLI::App app(
      "Lazulite: Azure Table Storage's protocol, served locally. Without a subcommand, runs the "
      "server.",
      "lazulite");
  app.set_version_flag("--version", "lazulite " LAZULITE_VERSION);
  app.allow_windows_style_options(false);  // /data is a path there too
  app.require_subcommand(0, 1);
  ServeArguments serve_arguments;
  add_server_options(app, serve_arguments);
  collect_variables(app, given);
  for (const auto add_command :
       {add_sas_command, add_import_command, add_export_command, add_query_command,
        add_tables_command, add_copy_command, add_fork_command, add_snapshot_command,
        add_reset_command, add_fault_command, add_index_command, add_health_command,
        add_report_command, add_check_command, add_backup_command, add_salvage_command}) {
    add_command(app);
  }

  // The shell scripts in packaging/ ask this.
  if (!arguments.empty() && arguments.front() == "__complete") {
    std::cout << completions(app, std::span(arguments).subspan(1));
    return;
  }
  if (arguments == std::vector<std::string>{"help"}) {
    std::cout << app.help();
    return;
  }
  refuse_unknown_command(app, arguments);
  refuse_server_options_before_commands(app, arguments);
  app.parse_complete_callback([&app] { refuse_misplaced_connection_string(app); });
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return;
  } catch (const CLI::ExtrasError&) {
    throw UsageError(describe_extra_argument(app));
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (app.get_subcommands().empty()) run_server(settle(std::move(serve_arguments), arguments));
}

}  // namespace

int run_command_line(int argc, char** argv) {
  platform::set_up_standard_streams();
  const auto arguments = without_azurite_options({argv + 1, argv + argc});
  std::vector<std::string> given = arguments;
  try {
    run(arguments, given);
    return EXIT_SUCCESS;
  } catch (const UsageError& error) {
    std::cerr << "lazulite: " << without_secrets_of(given, error.what()) << " (see --help)\n";
    return usage_status;
  } catch (const std::exception& error) {
    std::cerr << "lazulite: " << without_secrets_of(given, error.what()) << '\n';
    return EXIT_FAILURE;
  }
}

}  // namespace lazulite
