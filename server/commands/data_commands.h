#pragma once

namespace CLI {
class App;
}

namespace lazulite {

// import, export, query, tables and copy.
void add_data_commands(CLI::App& app);

}  // namespace lazulite
