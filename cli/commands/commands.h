#pragma once

#include "cli/command.h"

namespace lazulite {

// One for each file here, in the order of the help.

void add_sas_command(CLI::App& program);
void add_import_command(CLI::App& program);
void add_export_command(CLI::App& program);
void add_query_command(CLI::App& program);
void add_tables_command(CLI::App& program);
void add_copy_command(CLI::App& program);
void add_fork_command(CLI::App& program);
void add_snapshot_command(CLI::App& program);
void add_reset_command(CLI::App& program);
void add_fault_command(CLI::App& program);
void add_index_command(CLI::App& program);
void add_health_command(CLI::App& program);
void add_report_command(CLI::App& program);
void add_check_command(CLI::App& program);
void add_backup_command(CLI::App& program);
void add_salvage_command(CLI::App& program);

}  // namespace lazulite
