#include "server/insights/insights.h"

#include "odata/names.h"
#include "server/insights/cost.h"
#include "server/insights/usage_json.h"

namespace lazulite {

Insights::Insights(Store& store, ControlApi& control) : store_(store) {
  const auto add = [&](std::string_view method, std::string_view path,
                       std::vector<std::string_view> parameters,
                       const std::function<Response(const Call&)>& answer) {
    const auto handle = [this, answer](const CallPtr& call, const std::string& /*name*/) {
      answer_on(reporters_, call, [answer, call] { return answer(*call); });
    };
    control.add({method, path, handle, std::move(parameters)});
  };
  add("GET", "queries", {}, [this](const Call& call) {
    return json_reply(queries_json(recorder_.usage(call.address.account).shapes));
  });
  add("GET", "requests", {}, [this](const Call& call) {
    return json_reply(requests_json(recorder_.usage(call.address.account).timeline));
  });
  add("GET", "tables", {"table"}, [this](const Call& call) { return tables(call); });
  add("GET", "cost", {"storagePrice", "transactionPrice", "currency", "monthlyTransactions"},
      [this](const Call& call) { return cost(call); });
  add("DELETE", "insights", {}, [this](const Call& call) {
    forget(call.address.account);
    return Response{204};
  });
}

Response Insights::tables(const Call& call) {
  const std::string& account = call.address.account;
  const Heat heat = recorder_.usage(account).heat;
  const Reader reader = store_.read();
  JsonArray tables;
  const auto add = [&](const Table& table) {
    tables.add(table_json(table.name, measure_table(reader, table), heat));
  };
  if (const auto name = call.query.find("table")) {
    const auto table = reader.find_table(account, *name);
    if (!table) throw no_such_table(*name);
    add(*table);
  } else {
    std::ranges::for_each(reader.tables(account), add);
  }
  return json_reply(JsonObject().add("partitionTarget", partition_target).add("tables", tables));
}

Response Insights::cost(const Call& call) {
  const CostTerms terms(call.query);
  const Reader reader = store_.read();
  std::int64_t billed_bytes = 0;
  for (const Table& table : reader.tables(call.address.account))
    billed_bytes += measure_table(reader, table).billed_bytes;
  return json_reply(
      estimate_cost(terms, billed_bytes, recorder_.usage(call.address.account).timeline));
}

}  // namespace lazulite
