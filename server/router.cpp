#include "server/router.h"

#include "server/control/csv_route.h"
#include "server/control/faults/fault_routes.h"
#include "server/control/index_routes.h"
#include "server/explorer_route.h"
#include "server/table/attempt.h"
#include "server/table/cors.h"
#include "server/table/envelope.h"
#include "server/table/operation_parser.h"
#include "server/table/render.h"

namespace lazulite {
namespace {

Response health() {
  Response response;
  response.set_body("application/json", R"({"status":"ok"})");
  return response;
}

// For a reply that one stage makes alone.
template <typename Stage>
Response reply_of(const Envelope& envelope, const Stage& stage) {
  auto response = attempt(stage);
  return response ? envelope.seal(std::move(*response)) : envelope.refuse(response.error());
}

}  // namespace

Router::Router(Store& store, RouterOptions options)
    : store_(store),
      addressing_(std::move(options.addressing)),
      gate_(store, options.auth, std::move(options.allowed_hosts)),
      branches_(
          control_, store,
          {.forked = [this](const Branch& fork) { faults_.pass_on(fork.parent, fork.account); },
           .deleted =
               [this](const std::string& fork) {
                 faults_.clear(fork);
                 insights_.forget(fork);
               }}),
      tables_(store, options.scan_threads) {
  add_fault_routes(control_, store, faults_);
  add_csv_route(control_, reporters_);
  add_index_routes(control_, store, reporters_);
  add_starting_faults(options.faults);
}

void Router::add_starting_faults(const std::vector<FaultRule>& rules) {
  for (FaultRule rule : rules) {
    rule.is_for_forks_too = true;
    for (const Account& account : addressing_.accounts) faults_.add(account.name, rule);
    for (const Branch& fork : all_forks(store_.read())) faults_.add(fork.account, rule);
  }
}

void Router::handle(const Request& request, Responder& responder) {
  if (request.path() == "/_health") return responder.send(reply_of({request}, health));
  if (is_for_explorer(request)) {
    return responder.send(reply_of({request}, [&] {
      gate_.admit_to_explorer(request, addressing_.accounts);
      return serve_explorer(request);
    }));
  }

  auto query = attempt([&] { return QueryString(request.query()); });
  if (!query) return responder.send(Envelope{request}.refuse(query.error()));
  auto target =
      attempt([&] { return find_target(request, std::move(*query), addressing_, store_.read()); });
  if (!target)
    return responder.send(
        Envelope{request, error_writer_for(request, *query)}.refuse(target.error()));

  if (ControlApi::owns(target->address.path))
    return serve_control(request, std::move(*target), responder);
  serve_tables(request, std::move(*target), responder);
}

void Router::serve_control(const Request& request, Target target, Responder& responder) {
  auto grant = attempt([&] { return gate_.admit_to_control(request, target); });
  if (!grant)
    return responder.send(Envelope{request, ControlApi::error_writer()}.refuse(grant.error()));
  control_.serve(request, std::move(target), std::move(*grant), responder);
}

void Router::serve_tables(const Request& request, Target target, Responder& responder) {
  const auto let_in = attempt([&] {
    gate_.keep_out_pages(request, target);
    return true;
  });
  if (!let_in) return responder.send(Envelope{request, *target.errors}.refuse(let_in.error()));
  if (request.method == "OPTIONS")
    return responder.send(reply_of({request, *target.errors},
                                   [&] { return answer_preflight(request, target.cors_rules); }));

  auto grant = attempt([&] { return gate_.authenticate(request, target); });
  if (const auto refusal = grant ? check_version(request, target) : grant.error()) {
    const Envelope envelope{request, gate_.error_writer(request, target), target.cors_rules};
    return responder.send(envelope.refuse(*refusal));
  }

  auto operation = parse_operation(request, target, *grant);
  if (const auto* refusal = std::get_if<Refusal>(&operation))
    return responder.send(render(request, target, *refusal));
  carry_out(std::make_shared<const Call>(Call{request, std::move(target), std::move(*grant),
                                              std::get<Operation>(std::move(operation))}),
            responder);
}

void Router::carry_out(const CallPtr& call, Responder& responder) {
  // The explorer's requests are not the application's: they are not counted, and meet no fault.
  const bool is_onlooker = call->request.headers.get("x-lazulite-onlooker") == "true";
  const DateTime started = now();
  const Verdict verdict = is_onlooker ? Verdict{} : faults_.judge(call->account(), call->operation);

  const auto answer = [this, call, delay = verdict.delay, is_onlooker, started,
                       &responder](Outcome outcome) {
    if (!is_onlooker) insights_.count(*call, outcome, started);
    Response response = render(*call, std::move(outcome));
    response.delay = delay;
    responder.send(std::move(response));
  };
  if (!verdict.lets_it_run()) return answer(verdict.prevent());
  tables_.execute(call, verdict.page_rows_max, responder,
                  [answer, verdict, &operation = call->operation](Outcome outcome) {
                    answer(verdict.conclude(operation, std::move(outcome)));
                  });
}

}  // namespace lazulite
