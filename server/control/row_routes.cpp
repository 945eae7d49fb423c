#include "server/control/row_routes.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "odata/model/names.h"
#include "odata/model/text.h"
#include "odata/wire/json_entity_reader.h"
#include "odata/wire/row_list.h"
#include "server/control/fields.h"
#include "storage/transaction.h"

namespace lazulite {
namespace {

ApiError of_row(std::size_t index, ApiError error) {
  error.detail = fmt::format("row {} of the request: {}", index + 1, error.what());
  return error;
}

Write::Kind requested_kind(const ControlCall& call) {
  const auto mode = call.target.query.find("mode").value_or(row_list_modes.front());
  const auto found = std::ranges::find(row_list_modes, mode) - row_list_modes.begin();
  if (found == std::ssize(row_list_modes))
    refuse_field("mode", fmt::format("is one of {}", fmt::join(row_list_modes, ", ")));
  return static_cast<Write::Kind>(found);
}

std::vector<Write> parse_rows(const ControlCall& call, Write::Kind kind) {
  const Dialect& dialect = *call.target.dialect;
  dialect.check_table_name(call.name);
  std::vector<Write> writes;
  for (std::string_view rest = trim(call.request.body); !rest.empty();) {
    if (writes.size() == row_list_rows_max) {
      throw ApiError(errors::invalid_input,
                     fmt::format("a request has at most {} rows", row_list_rows_max));
    }
    try {
      Write write{kind, parse_entity(take_until(rest, '\n')).with_own_keys()};
      dialect.check_key_characters(write.entity.view());
      dialect.check_entity_sizes(write.entity.view());
      dialect.check_entity_dates(write.entity.view());
      writes.push_back(std::move(write));
    } catch (const ApiError& error) {
      throw of_row(writes.size(), error);
    }
  }
  return writes;
}

TableId existing_table(const ControlCall& call, const Reader& reader) {
  if (call.target.address.is_fork()) require_fork_exists(reader, call.account());
  return reader.require_table(call.account(), call.name).id;
}

Response write_rows(const ControlCall& call, Store& store) {
  const std::vector<Write> writes = parse_rows(call, requested_kind(call));
  store.write([&](Transaction& transaction) {
    existing_table(call, transaction);
    if (writes.empty()) return;
    const WriteResult result = transaction.apply(call.account(), call.name, writes,
                                                 call.target.dialect->check_entity_sizes);
    if (const auto* failure = std::get_if<EntityFailure>(&result))
      throw of_row(failure->index, failure->error);
  });
  return Response{204};
}

Response compare_rows(const ControlCall& call, Store& store) {
  const std::vector<Write> writes = parse_rows(call, Write::Kind::insert);
  const Reader reader = store.read();
  const TableId table = existing_table(call, reader);
  JsonArray presences;
  for (const Write& write : writes) {
    const EntityView row = write.entity.view();
    Presence presence = Presence::absent;
    reader.get(table, row.partition_key, row.row_key,
               [&](const EntityView& stored) { presence = compare_with_stored(row, stored); });
    presences.add(presence_names[static_cast<std::size_t>(presence)]);
  }
  return json_reply(JsonObject().add("rows", presences));
}

}  // namespace

RowRoutes::RowRoutes(ControlApi& api, Store& store) {
  const auto on_worker = [&](Response (*handle)(const ControlCall&, Store&)) {
    return [this, &store, handle](const ControlCall& call) {
      return Later{workers_, [&call, &store, handle] { return handle(call, store); }};
    };
  };
  api.add({"POST", "rows/<name>", on_worker(write_rows), {"mode"}});
  api.add({"POST", "compare/<name>", on_worker(compare_rows)});
}

}  // namespace lazulite
