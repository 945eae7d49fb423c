#include "server/faults/fault_routes.h"

#include "server/control/fields.h"

namespace lazulite {

void add_fault_routes(ControlApi& api, const Store& store, Faults& faults) {
  api.add({"POST", "faults", [&](const CallPtr& call, const std::string&) {
             const auto& account = call->address.account;
             const auto fault = faults.add(account, parse_fault_rule(call->request.body));
             // The rules of a fork that was deleted meanwhile would stay for ever.
             if (call->address.is_fork() && !store.read().find_branch(account))
               faults.clear(account);
             call->reply(json_reply(fault->json(), 201));
           }});

  api.add({"GET", "faults", [&](const CallPtr& call, const std::string&) {
             const auto rules = faults.of(call->address.account);
             JsonArray list;
             for (const auto& fault : *rules) list.add(fault->json());
             call->reply(json_reply(JsonObject().add("faults", list)));
           }});

  api.add({"DELETE", "faults", [&](const CallPtr& call, const std::string&) {
             refuse_any_field(call->request.body);
             faults.clear(call->address.account);
             call->reply({204});
           }});

  api.add({"DELETE", "faults/<name>", [&](const CallPtr& call, const std::string& name) {
             const auto id = parse_number<std::int64_t>(name);
             if (!id || !faults.remove(call->address.account, *id)) {
               throw ApiError(errors::resource_not_found,
                              fmt::format("there is no fault rule '{}'", excerpt(name)));
             }
             call->reply({204});
           }});
}

}  // namespace lazulite
