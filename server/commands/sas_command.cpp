#include "server/commands/sas_command.h"

#include <array>
#include <stdexcept>

#include "auth/sas.h"
#include "odata/names.h"
#include "odata/text.h"

namespace lazulite {
namespace {

DateTime parse_expiry(std::string_view text) {
  if (const auto time = parse_datetime(text)) return *time;
  constexpr std::string_view units = "smhd";
  constexpr std::array<std::int64_t, 4> unit_seconds{1, 60, 3600, 86400};
  constexpr std::int64_t seconds_max = std::int64_t{1000} * 365 * 86400;
  const auto unit = text.empty() ? std::string_view::npos : units.find(text.back());
  const auto count = parse_number<std::uint32_t>(text.substr(0, text.size() - 1));
  if (unit == std::string_view::npos || !count || *count * unit_seconds[unit] > seconds_max) {
    throw std::invalid_argument(
        "--expiry is a duration such as 30m, 12h or 7d, or a time such as 2030-01-31T12:00:00Z");
  }
  return now() + std::chrono::seconds(*count * unit_seconds[unit]);
}

}  // namespace

std::string sas_for(const Account& account, const SasOptions& options) {
  if (!options.table.empty()) check_table_name(options.table);
  return make_sas(account, options.table, options.permissions, parse_expiry(options.expiry));
}

}  // namespace lazulite
