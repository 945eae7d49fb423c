#include "cli/client/row_lists.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>

#include "odata/model/encoding.h"
#include "odata/wire/json_entity_writer.h"

namespace lazulite {
namespace {

std::string path_of(std::string_view route, std::string_view table) {
  return fmt::format("/$lazulite/{}/{}", route, percent_encode(table));
}

std::string lines_of(std::span<const Entity> entities) {
  std::string lines;
  for (const Entity& entity : entities) {
    append_entity_json(lines, {entity.partition_key, entity.row_key, {}, entity.view().properties});
    lines += '\n';
  }
  return lines;
}

}  // namespace

bool takes_row_lists(const Endpoint& endpoint, std::string_view table) {
  try {
    TableClient client(endpoint, {.attempts = 1});
    simdjson::dom::parser parser;
    const simdjson::dom::array faults =
        parser.parse(client.call("GET", "/$lazulite/faults").body)["faults"];
    return faults.size() == 0 && client.call("POST", path_of("rows", table)).status == 204;
  } catch (const std::exception&) {
    return false;  // whatever is wrong, the batches meet it too
  }
}

void write_row_list(TableClient& client, std::string_view table, Write::Kind kind,
                    std::span<const Entity> entities) {
  const auto mode = row_list_modes.at(static_cast<std::size_t>(kind));
  client.post_until_answered(fmt::format("{}?mode={}", path_of("rows", table), mode),
                             lines_of(entities));
}

std::vector<Presence> compare_row_list(TableClient& client, std::string_view table,
                                       std::span<const Entity> entities) {
  const HttpReply reply = client.post_until_answered(path_of("compare", table), lines_of(entities));
  simdjson::dom::parser parser;
  std::vector<Presence> presences;
  for (const std::string_view name : parser.parse(reply.body)["rows"]) {
    const auto found = std::ranges::find(presence_names, name) - presence_names.begin();
    if (found < std::ssize(presence_names)) presences.push_back(static_cast<Presence>(found));
  }
  if (presences.size() != entities.size()) {
    throw std::runtime_error(
        fmt::format("the service compared {} of {} rows", presences.size(), entities.size()));
  }
  return presences;
}

}  // namespace lazulite
