#include <fmt/format.h>

#include <iostream>
#include <thread>

#include "cli/commands/commands.h"
#include "cli/control_command.h"
#include "cli/terminal/report_text.h"

namespace lazulite {
namespace {

enum class Verb { list, add, drop };

constexpr std::chrono::milliseconds poll_interval_max{500};

void wait_until_built(const ControlCommand& command, const std::string& list_path,
                      const std::string& property) {
  for (std::chrono::milliseconds pause{2};
       !is_index_ready(command.call("GET", list_path), property);
       pause = std::min(2 * pause, poll_interval_max))
    std::this_thread::sleep_for(pause);
}

}  // namespace

void add_index_command(CLI::App& program) {
  const ControlCommand command(program, "index", "List, add or drop the indexes of tables");
  const auto verb = command.option("action", "list|add|drop", "What to do").with_default("list");
  const auto table = command.option("table", "", "The table; list shows all without it");
  const auto property = command.option("property", "", "A property's name, RowKey or Timestamp");
  const auto no_wait = command.flag("--no-wait", "Let add return while the index is being built");
  command.footer(
      "Properties that queries keep scanning for are indexed without this command. An index that "
      "is\n"
      "added is built at once, and kept until it is dropped.\n\n"
      "Example: lazulite index add requests RequestId");
  command.on_run([=] {
    const auto chosen = static_cast<Verb>(verb.choice());
    const std::string list_path = table ? "indexes?table=" + escaped(table) : "indexes";
    if (no_wait && chosen != Verb::add) throw UsageError("--no-wait is for add");
    if (chosen == Verb::list) {
      if (property) throw UsageError("list takes a table, and no property");
      return print_indexes(std::cout, command.call("GET", list_path));
    }
    if (!property) throw UsageError(verb.text() + " needs a table and a property");
    command.call(chosen == Verb::add ? "POST" : "DELETE",
                 fmt::format("indexes/{}/{}", escaped(table), escaped(property)));
    if (chosen == Verb::add && !no_wait) wait_until_built(command, list_path, property.text());
  });
}

}  // namespace lazulite
