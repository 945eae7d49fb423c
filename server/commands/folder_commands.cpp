#include "server/commands/folder_commands.h"

#include <fmt/format.h>

#include <csignal>

#include "server/commands/fault_notice.h"
#include "storage/backup.h"
#include "storage/check.h"

namespace lazulite {
namespace {

Census checked(const std::filesystem::path& folder) {
  set_fault_notice(damage_report(folder, "a page is garbled or cannot be read"), AfterNotice::exit);
  return check_folder(folder);
}

}  // namespace

void run_check(const std::filesystem::path& folder) {
  const auto [tables, entities] = checked(folder);
  fmt::print("{} is sound: {} {}, {} {}\n", folder.string(), tables,
             tables == 1 ? "table" : "tables", entities, entities == 1 ? "entity" : "entities");
}

void run_backup(const std::filesystem::path& folder, const std::filesystem::path& destination) {
  std::signal(SIGXFSZ, SIG_IGN);
  // A copy of damage must not pass for a backup, and push the last good one out.
  checked(folder);
  back_up(folder, destination);
  fmt::print("Backed up {} to {}\n", folder.string(), destination.string());
}

}  // namespace lazulite
