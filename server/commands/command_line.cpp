#include "server/commands/command_line.h"

#include <sched.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "server/commands/accounts_option.h"
#include "server/commands/control_commands.h"
#include "server/commands/data_commands.h"
#include "server/commands/folder_commands.h"
#include "server/commands/report_command.h"
#include "server/commands/sas_command.h"
#include "server/commands/serve.h"

namespace lazulite {
namespace {

constexpr unsigned threads_max = 256;

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? std::min<unsigned>(CPU_COUNT(&cores), threads_max)
             : 1;
}

// The server's options as they are typed.
struct ServeArguments {
  ServeOptions options;
  std::vector<std::string> accounts;
  std::vector<std::string> faults;
  std::string oauth;
  unsigned idle_seconds = static_cast<unsigned>(limits::idle_time.count());
};

void add_server_options(CLI::App& app, ServeArguments& arguments) {
  ServeOptions& options = arguments.options;
  options.listen.threads = available_cores();
  app.add_option("--host", options.listen.host, "Address to listen on")
      ->envname("LAZULITE_HOST")
      ->capture_default_str();
  app.add_option("--port", options.listen.port, "Port to listen on; 0 picks a free one")
      ->envname("LAZULITE_PORT")
      ->capture_default_str();
  app.add_option("--data", options.data_folder, "Folder for the data")
      ->type_name("DIR")
      ->envname("LAZULITE_DATA")
      ->capture_default_str();
  app.add_flag("--in-memory", options.in_memory, "Keep nothing after the server stops")
      ->envname("LAZULITE_IN_MEMORY");
  app.add_option("--seed", options.seeds,
                 "Fill the tables that do not exist yet from these files; repeatable")
      ->type_name("FILE_OR_DIR")
      ->allow_extra_args(false)
      ->take_all()
      ->envname("LAZULITE_SEED");
  app.add_option("--fault", arguments.faults,
                 "Start every account and fork with this fault rule; repeatable")
      ->type_name("JSON")
      ->allow_extra_args(false)
      ->take_all()
      ->envname("LAZULITE_FAULT");
  app.add_option("--threads", options.listen.threads,
                 "Threads for requests; one for each core by default")
      ->envname("LAZULITE_THREADS");
  app.add_flag("--quiet", options.quiet, "Print no access log")->envname("LAZULITE_QUIET");
  app.add_option("--log-file", options.log_file, "Also append the access log to a file")
      ->type_name("FILE")
      ->envname("LAZULITE_LOG_FILE");
  app.add_option("--idle-timeout", arguments.idle_seconds,
                 "Close a connection that is idle this long")
      ->type_name("SECONDS")
      ->envname("LAZULITE_IDLE_TIMEOUT")
      ->capture_default_str();
  app.add_option("--account", arguments.accounts,
                 "Serve this account instead of the development one; repeatable")
      ->type_name("NAME:KEY[:KEY2]")
      ->allow_extra_args(false)
      ->envname("LAZULITE_ACCOUNT");
  app.add_flag("--anonymous", options.auth.allow_anonymous,
               "Serve requests that have no credentials")
      ->envname("LAZULITE_ANONYMOUS");
  app.add_flag("--path-style", options.path_style_only, "Never take the account from the host name")
      ->envname("LAZULITE_PATH_STYLE");
  app.add_option("--cert", options.listen.tls.certificate,
                 "Serve HTTPS with this PEM or PFX certificate")
      ->type_name("FILE")
      ->envname("LAZULITE_CERT");
  app.add_option("--key", options.listen.tls.key, "The PEM certificate's key")
      ->type_name("FILE")
      ->envname("LAZULITE_KEY");
  app.add_option("--pwd", options.listen.tls.password, "The password of the PFX file or the key")
      ->envname("LAZULITE_PWD");
  app.add_option("--oauth", arguments.oauth,
                 "Accept bearer tokens over HTTPS, without verifying their signatures")
      ->type_name("basic")
      ->envname("LAZULITE_OAUTH");
}

// Azurite's spellings, which --help leaves out. docs/compatibility.md lists them.
std::vector<std::string> with_own_spellings(int argc, char** argv) {
  static const std::map<std::string, std::string, std::less<>> spellings{
      {"--tableHost", "--host"},
      {"--tablePort", "--port"},
      {"--tableKeepAliveTimeout", "--idle-timeout"},
      {"--location", "--data"},
      {"-l", "--data"},
      {"--inMemoryPersistence", "--in-memory"},
      {"--silent", "--quiet"},
      {"-s", "--quiet"},
      {"--debug", "--log-file"},
      {"-d", "--log-file"},
      {"--disableProductStyleUrl", "--path-style"}};
  std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || !arguments.front().starts_with('-')) return arguments;
  for (std::string& argument : arguments) {
    const auto name = argument.substr(0, argument.find('='));
    if (const auto own = spellings.find(name); own != spellings.end())
      argument.replace(0, name.size(), own->second);
  }
  return arguments;
}

void accept_idle_azurite_options(CLI::App& app) {
  app.add_flag("-L,--loose,--skipApiVersionCheck,--disableTelemetry")->group("");
  app.add_option(
         "--blobHost,--blobPort,--blobKeepAliveTimeout,--queueHost,--queuePort,--"
         "queueKeepAliveTimeout,--extentMemoryLimit")
      ->take_last()
      ->group("");
}

bool was_typed(const std::vector<std::string>& arguments, std::string_view option) {
  return std::ranges::any_of(
      arguments, [&](std::string_view argument) { return take_until(argument, '=') == option; });
}

ServeOptions settle(ServeArguments arguments, const std::vector<std::string>& typed) {
  ServeOptions& options = arguments.options;
  // Not CLI11's checks, which from 2.4 on skip a bad variable in silence.
  if (options.listen.threads < 1 || options.listen.threads > threads_max)
    throw std::invalid_argument("--threads is 1 to " + std::to_string(threads_max));
  if (!arguments.oauth.empty() && !equals_ignoring_case(arguments.oauth, "basic"))
    throw std::invalid_argument("the only level of --oauth is basic");
  // An unset shell variable must not open the server to the network.
  if (options.listen.host.empty())
    throw std::invalid_argument("--host is empty; 0.0.0.0 is every address");
  // What is typed overrides a variable, so a container's LAZULITE_DATA allows --in-memory.
  if (was_typed(typed, "--data")) {
    if (was_typed(typed, "--in-memory") && options.in_memory)
      throw std::invalid_argument("give --data or --in-memory, not both");
    options.in_memory = false;
  }
  const TlsFiles& tls = options.listen.tls;
  if (tls.certificate.empty() && !(tls.key.empty() && tls.password.empty()))
    throw std::invalid_argument("--key and --pwd need --cert");
  if (tls.certificate.empty() && !arguments.oauth.empty())
    throw std::invalid_argument("--oauth needs HTTPS: give --cert too");
  options.auth.allow_bearer_tokens = !arguments.oauth.empty();
  options.accounts = configured_accounts(std::move(arguments.accounts));
  try {
    for (const std::string& rule : arguments.faults)
      options.faults.push_back(parse_fault_rule(rule));
  } catch (const ApiError& error) {
    throw std::invalid_argument("--fault: " + printable(error.what()));
  }
  // As in Azurite, 0 turns the timeout off.
  options.listen.idle_time = std::chrono::seconds(
      arguments.idle_seconds > 0 ? arguments.idle_seconds : std::numeric_limits<unsigned>::max());
  return options;
}

// Kubernetes sets LAZULITE_PORT=tcp://ADDRESS:PORT in every pod once a service is named lazulite.
void ignore_service_link() {
  const char* port = std::getenv("LAZULITE_PORT");
  if (port != nullptr && std::string_view(port).starts_with("tcp://")) unsetenv("LAZULITE_PORT");
}

void add_sas_command(CLI::App& app) {
  const auto options = std::make_shared<SasOptions>();
  const auto accounts = std::make_shared<std::vector<std::string>>();
  CLI::App* command =
      app.add_subcommand("sas", "Print a shared access signature, to append to a URL");
  command->add_option("--table", options->table,
                      "For this table's entities, not the whole account");
  command->add_option("--permissions", options->permissions,
                      "Letters of rwdlacu, or of raud for a table; all by default");
  command->add_option("--expiry", options->expiry, "A duration (30m, 12h, 7d) or an ISO 8601 time")
      ->capture_default_str();
  command
      ->add_option("--account", *accounts,
                   "The account to sign for; the development one by default")
      ->type_name("NAME:KEY")
      ->expected(1)
      ->envname("LAZULITE_ACCOUNT");
  command->callback([options, accounts] {
    std::cout << sas_for(configured_accounts(*accounts).front(), *options) << '\n';
  });
}

// They would be ignored: `lazulite --port 10003 reset` would empty the account on port 10002.
void refuse_server_options_before_commands(CLI::App& app, const std::vector<std::string>& typed) {
  for (CLI::App* command : app.get_subcommands(nullptr)) {
    command->preparse_callback([command, &typed](std::size_t) {
      if (typed.front() == command->get_name()) return;
      throw CLI::ValidationError(command->get_name() + " must come before its options");
    });
  }
}

// `folder` is the server's own setting, so --data and its variable mean the same here.
void add_folder_commands(CLI::App& app, std::string& folder) {
  const auto add = [&](const std::string& name, const std::string& job, const std::string& option) {
    CLI::App* command = app.add_subcommand(name, job);
    command->add_option(option, folder, "The data folder; LAZULITE_DATA if that is set")
        ->type_name("DIR")
        ->capture_default_str();
    return command;
  };
  add("check", "Verify a data folder, even while it is served", "DIR,--data")->callback([&folder] {
    run_check(folder);
  });
  const auto destination = std::make_shared<std::string>();
  add("backup", "Copy a data folder, even while it is served", "--data")
      ->callback([&folder, destination] { run_backup(folder, *destination); })
      ->add_option("DEST", *destination, "A new or empty folder")
      ->required();
}

}  // namespace

int run_command_line(int argc, char** argv) {
  try {
    CLI::App app(
        "Lazulite: Azure Table Storage's protocol, served locally. Without a subcommand, runs the "
        "server.",
        "lazulite");
    app.set_version_flag("--version", "lazulite " LAZULITE_VERSION);
    app.require_subcommand(0, 1);
    ServeArguments serve_arguments;
    app.option_defaults()->take_last();
    add_server_options(app, serve_arguments);
    app.get_option("--account")->take_all();
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::Throw);
    accept_idle_azurite_options(app);
    add_sas_command(app);
    add_data_commands(app);
    add_control_commands(app);
    add_report_command(app);
    add_folder_commands(app, serve_arguments.options.data_folder);

    ignore_service_link();
    const auto arguments = with_own_spellings(argc, argv);
    refuse_server_options_before_commands(app, arguments);
    try {
      app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Success& help_or_version) {
      return app.exit(help_or_version);
    }
    if (app.get_subcommands().empty()) serve(settle(std::move(serve_arguments), arguments));
    return EXIT_SUCCESS;
  } catch (const CLI::ParseError& error) {
    std::cerr << "lazulite: " << error.what() << " (see --help)\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "lazulite: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

}  // namespace lazulite
