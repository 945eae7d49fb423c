#include "cli/server/options.h"

#include <CLI/CLI.hpp>

#include "cli/accounts_option.h"
#include "platform/process.h"

namespace lazulite {
namespace {

constexpr unsigned threads_max = 256;

// Kubernetes sets LAZULITE_PORT=tcp://ADDRESS:PORT in every pod once a service is named lazulite.
void ignore_service_link() {
  const char* port = std::getenv("LAZULITE_PORT");
  if (port != nullptr && std::string_view(port).starts_with("tcp://"))
    platform::unset_variable("LAZULITE_PORT");
}

bool was_typed(const std::vector<std::string>& arguments, std::string_view option) {
  return std::ranges::any_of(
      arguments, [&](std::string_view argument) { return take_until(argument, '=') == option; });
}

}  // namespace

void add_server_options(CLI::App& app, ServeArguments& arguments) {
  ignore_service_link();
  ServeOptions& options = arguments.options;
  options.listen.threads = std::min(platform::available_cores(), threads_max);
  // A wrapper script's option can be overridden by giving it again.
  app.option_defaults()->take_last();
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
  app.add_option("--sync", arguments.sync,
                 "With lazy, a power cut may cost the last second of writes")
      ->type_name("durable|lazy")
      ->envname("LAZULITE_SYNC")
      ->capture_default_str();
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
  app.add_flag("--no-auto-indexes", arguments.has_no_auto_indexes,
               "Keep only the indexes that `lazulite index add` asks for")
      ->envname("LAZULITE_NO_AUTO_INDEXES");
  app.add_option("--threads", options.listen.threads,
                 "Threads for requests; one for each core by default")
      ->envname("LAZULITE_THREADS");
  app.add_flag("--with-azurite", options.with_azurite,
               "Also run Azurite's Blob and Queue services, from the PATH")
      ->envname("LAZULITE_WITH_AZURITE");
  app.add_flag("--quiet", options.quiet, "Print no access log")->envname("LAZULITE_QUIET");
  app.add_flag("--supervised", options.is_supervised,
               "Print only a line of JSON when ready, and stop when standard input ends");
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
      ->take_all()
      ->envname("LAZULITE_ACCOUNT");
  app.add_flag("--anonymous", options.routing.auth.allow_anonymous,
               "Serve requests that have no credentials")
      ->envname("LAZULITE_ANONYMOUS");
  app.add_option("--allowed-host", arguments.allowed_hosts,
                 "Also serve accounts without a secret key under this host name; repeatable")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->take_all()
      ->envname("LAZULITE_ALLOWED_HOST");
  app.add_flag("--path-style", options.routing.addressing.path_style_only,
               "Never take the account from the host name")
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
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::Throw);
}

ServeOptions settle(ServeArguments arguments, const std::vector<std::string>& typed) {
  ServeOptions& options = arguments.options;
  // Not CLI11's checks, which from 2.4 on skip a bad variable in silence.
  if (options.listen.threads < 1 || options.listen.threads > threads_max)
    throw std::invalid_argument("--threads is 1 to " + std::to_string(threads_max));
  options.quiet = options.quiet || options.is_supervised;
  options.store.indexes_automatically = !arguments.has_no_auto_indexes;
  options.routing.scan_threads = options.listen.threads;
  if (!arguments.oauth.empty() && !equals_ignoring_case(arguments.oauth, "basic"))
    throw std::invalid_argument("the only level of --oauth is basic");
  if (equals_ignoring_case(arguments.sync, "lazy")) {
    options.store.sync = Sync::lazy;
  } else if (!equals_ignoring_case(arguments.sync, "durable")) {
    throw std::invalid_argument("--sync is durable or lazy");
  }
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
  if (options.with_azurite && !tls.certificate.empty()) {
    throw std::invalid_argument(
        "--with-azurite is for HTTP; with --cert, start azurite-blob and azurite-queue yourself");
  }
  options.routing.auth.allow_bearer_tokens = !arguments.oauth.empty();
  options.routing.addressing.accounts = configured_accounts(std::move(arguments.accounts));
  for (std::string& names : arguments.allowed_hosts) {
    std::ranges::replace(names, ';', ',');
    for (const auto name : split_list(names, ',')) options.routing.allowed_hosts.add(name);
  }
  // The start-up text sends people to this name.
  if (!contains(options.listen.host, ":")) options.routing.allowed_hosts.add(options.listen.host);
  try {
    for (const std::string& rule : arguments.faults)
      options.routing.faults.push_back(parse_fault_rule(rule));
  } catch (const ApiError& error) {
    throw std::invalid_argument("--fault: " + printable(error.what()));
  }
  // As in Azurite, 0 turns the timeout off.
  options.listen.idle_time = std::chrono::seconds(
      arguments.idle_seconds > 0 ? arguments.idle_seconds : std::numeric_limits<unsigned>::max());
  return options;
}

}  // namespace lazulite
