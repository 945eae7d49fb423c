#pragma once

namespace CLI {
class App;
}

namespace lazulite {

// fork, snapshot, reset, fault and health.
void add_control_commands(CLI::App& app);

}  // namespace lazulite
