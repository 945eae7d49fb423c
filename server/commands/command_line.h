#pragma once

namespace lazulite {

// Runs the server or a subcommand, and returns the exit status. A command fails by throwing: the
// exception's text becomes one line on standard error.
int run_command_line(int argc, char** argv);

}  // namespace lazulite
