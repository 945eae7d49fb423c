#include "server/control/index_routes.h"

#include "server/control/fields.h"
#include "server/control/table_parameter.h"
#include "storage/indexer.h"

namespace lazulite {
namespace {

constexpr std::array<std::string_view, 3> stage_names{"building", "ready", "failed"};

struct IndexName {
  std::string table;
  std::string property;
};

IndexName name_in(const ControlCall& call) {
  refuse_any_field(call.request.body);
  std::string_view property = call.name;
  const auto table = take_until(property, '/');
  if (table.empty() || property.empty() || !is_utf8(call.name))
    throw ApiError(errors::invalid_uri, "an index is at indexes/TABLE/PROPERTY");
  return {std::string(table), std::string(property)};
}

Response list(const ControlCall& call, const Store& store) {
  const Reader reader = store.read();
  JsonArray indexes;
  for (const Table& table : tables_asked_for(call, reader)) {
    for (const IndexState& index : store.indexer().list(reader, call.account(), table)) {
      indexes.add(JsonObject()
                      .add("table", table.name)
                      .add("property", index.property)
                      .add("automatic", index.is_automatic)
                      .add("state", stage_names[static_cast<std::size_t>(index.stage)])
                      .add("bytes", index.bytes));
    }
  }
  return json_reply(JsonObject().add("indexes", indexes));
}

}  // namespace

void add_index_routes(ControlApi& api, Store& store, WorkerPool& workers) {
  api.add({"GET",
           "indexes",
           [&](const ControlCall& call) {
             return Later{workers, [&] { return list(call, store); }};
           },
           {"table"}});
  api.add({"POST", "indexes/<name>", [&](const ControlCall& call) {
             return Later{workers, [&, name = name_in(call)] {
                            store.indexer().add(call.account(), name.table, name.property);
                            return Response{202};
                          }};
           }});
  api.add({"DELETE", "indexes/<name>", [&](const ControlCall& call) {
             return Later{workers, [&, name = name_in(call)] {
                            store.indexer().drop(call.account(), name.table, name.property);
                            return Response{204};
                          }};
           }});
}

}  // namespace lazulite
