#include "server/control/insights/insights.h"

#include "odata/model/names.h"
#include "server/control/insights/cost.h"
#include "server/control/insights/usage_json.h"
#include "server/control/table_parameter.h"

namespace lazulite {

Insights::Insights(Store& store, ControlApi& control, WorkerPool& workers) : store_(store) {
  const auto add = [&](std::string_view method, std::string_view path,
                       std::vector<std::string_view> parameters,
                       const std::function<Response(const ControlCall&)>& answer) {
    const auto handle = [&workers, answer](const ControlCall& call) {
      return Later{workers, [&answer, &call] { return answer(call); }};
    };
    control.add({method, path, handle, std::move(parameters)});
  };
  add("GET", "queries", {}, [this](const ControlCall& call) {
    return json_reply(queries_json(recorder_.usage(call.account()).shapes));
  });
  add("GET", "requests", {}, [this](const ControlCall& call) {
    return json_reply(requests_json(recorder_.usage(call.account()).timeline));
  });
  add("GET", "tables", {"table"}, [this](const ControlCall& call) { return tables(call); });
  add("GET", "cost", {"storagePrice", "transactionPrice", "currency", "monthlyTransactions"},
      [this](const ControlCall& call) { return cost(call); });
  add("DELETE", "insights", {}, [this](const ControlCall& call) {
    forget(call.account());
    return Response{204};
  });
}

Response Insights::tables(const ControlCall& call) {
  const Heat heat = recorder_.usage(call.account()).heat;
  const Reader reader = store_.read();
  JsonArray tables;
  for (const Table& table : tables_asked_for(call, reader))
    tables.add(table_json(table.name, measure_table(reader, table), heat));
  return json_reply(JsonObject().add("partitionTarget", partition_target).add("tables", tables));
}

Response Insights::cost(const ControlCall& call) {
  const CostTerms terms(call.target.query);
  const Reader reader = store_.read();
  std::int64_t billed_bytes = 0;
  for (const Table& table : reader.tables(call.account()))
    billed_bytes += measure_table(reader, table).billed_bytes;
  return json_reply(estimate_cost(terms, billed_bytes, recorder_.usage(call.account()).timeline));
}

}  // namespace lazulite
