#pragma once

#include <CLI/App.hpp>

namespace lazulite {

void add_report_command(CLI::App& app);

}  // namespace lazulite
