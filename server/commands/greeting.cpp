#include "server/commands/greeting.h"

#include <fmt/format.h>

#include <filesystem>

#include "auth/sas.h"
#include "server/explorer/explorer.h"

namespace lazulite {
namespace {

constexpr std::chrono::days curl_line_lifetime{30};

std::string origin_of(std::string_view scheme, const std::string& host, std::uint16_t port) {
  return fmt::format("{}://{}:{}", scheme, contains(host, ":") ? "[" + host + "]" : host, port);
}

std::string reachable_host(const std::string& host) {
  if (host == "0.0.0.0") return "127.0.0.1";
  return host == "::" ? "::1" : host;
}

std::string curl_line(const ServeOptions& options, const Account& account,
                      const std::string& endpoint) {
  // The certificate of an emulator is seldom one that curl knows.
  const std::string_view curl = options.listen.tls.certificate.empty() ? "curl" : "curl --insecure";
  if (options.auth.allow_anonymous) return fmt::format("{} '{}/Tables'", curl, endpoint);
  if (account.is_development()) {
    return fmt::format("{} '{}/Tables?{}'", curl, endpoint,
                       make_sas(account, "", "", now() + curl_line_lifetime));
  }
  return fmt::format("{} \"{}/Tables?$(lazulite sas --account {}:KEY)\"", curl, endpoint,
                     account.name);
}

}  // namespace

std::string greeting(const ServeOptions& options, std::uint16_t port) {
  const std::string_view scheme = options.listen.tls.certificate.empty() ? "http" : "https";
  const auto origin = origin_of(scheme, reachable_host(options.listen.host), port);
  auto text = fmt::format("Lazulite Table service is successfully listening at {}\n",
                          origin_of(scheme, options.listen.host, port));
  if (options.auth.allow_anonymous)
    text += "Requests without credentials have full access (--anonymous).\n";
  if (!options.faults.empty()) text += "Requests meet faults on purpose (--fault).\n";
  if (options.auth.allow_bearer_tokens)
    text += "Bearer token signatures are not verified (--oauth basic).\n";

  text +=
      fmt::format("\nData: {}\n",
                  options.in_memory
                      ? "in memory, until the server stops"
                      : std::filesystem::absolute(options.data_folder).lexically_normal().string());
  text += fmt::format("Explorer: {}{}\n", origin, explorer_path);
  for (const Account& account : options.accounts) {
    const auto endpoint = fmt::format("{}/{}", origin, account.name);
    text += fmt::format(
        "\nConnection string{}:\n  {}\n", account.is_development() ? "" : " (put in your key)",
        key_connection_string(endpoint, account.name,
                              account.is_development() ? development_account_key : "KEY"));
    text += fmt::format("List its tables:\n  {}\n", curl_line(options, account, endpoint));
  }
  return text + "\n";
}

}  // namespace lazulite
