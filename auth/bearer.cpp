#include "auth/bearer.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <array>

#include "odata/encoding.h"
#include "odata/text.h"

namespace lazulite {
namespace {

std::optional<std::string> base64url_decode(std::string_view text) {
  std::string standard(text);
  std::ranges::replace(standard, '-', '+');
  std::ranges::replace(standard, '_', '/');
  standard.resize((standard.size() + 3) / 4 * 4, '=');
  return base64_decode(standard);
}

bool is_azure_issuer(std::string_view issuer) {
  constexpr std::array prefixes{"https://sts.windows.net/", "https://sts.microsoftonline.de/",
                                "https://sts.chinacloudapi.cn/", "https://sts.windows-ppe.net"};
  return std::ranges::any_of(prefixes,
                             [&](const char* prefix) { return issuer.starts_with(prefix); });
}

bool is_storage_audience(std::string_view audience, std::string_view account) {
  if (audience == "e406a681-f3d4-42a8-90b6-c2b029497af1") return true;
  if (audience.ends_with('/')) audience.remove_suffix(1);
  constexpr std::array clouds{"windows.net", "chinacloudapi.cn", "usgovcloudapi.net",
                              "cloudapi.de"};
  return audience == "https://storage.azure.com" ||
         std::ranges::any_of(clouds, [&](const char* cloud) {
           return audience == fmt::format("https://{}.table.core.{}", account, cloud);
         });
}

}  // namespace

std::optional<std::string> find_token_fault(std::string_view token, std::string_view account,
                                            DateTime now) {
  if (std::ranges::count(token, '.') != 2) return "the token is not a JWT";
  take_until(token, '.');
  const auto payload = base64url_decode(take_until(token, '.'));
  simdjson::dom::parser parser;
  simdjson::dom::object claims;
  if (!payload || parser.parse(*payload).get(claims) != simdjson::SUCCESS)
    return "the token is not a JWT";

  double not_before = 0;
  double expiry = 0;
  std::string_view issuer;
  std::string_view audience;
  if (claims["nbf"].get(not_before) != simdjson::SUCCESS ||
      claims["exp"].get(expiry) != simdjson::SUCCESS || !claims["iat"].is_number() ||
      claims["iss"].get(issuer) != simdjson::SUCCESS ||
      claims["aud"].get(audience) != simdjson::SUCCESS) {
    return "the token needs the claims nbf, exp, iat, iss and aud";
  }
  const double seconds = std::chrono::duration<double>(now.time_since_epoch()).count();
  if (seconds < not_before) return "the token is not valid yet";
  if (seconds > expiry) return "the token has expired";
  if (!is_azure_issuer(issuer))
    return fmt::format("the issuer '{}' is not Azure's", excerpt(issuer));
  if (!is_storage_audience(audience, account)) {
    return fmt::format("the audience '{}' is not this account's storage", excerpt(audience));
  }
  return std::nullopt;
}

}  // namespace lazulite
