#include "server/table/table_service.h"

#include "server/table/reads.h"
#include "server/table/writes.h"

namespace lazulite {

template <typename Query>
void TableService::run_query(const CallPtr& call, Query query) {
  if (auto response = query(*call, store_.read(), Effort::brief))
    return call->reply(std::move(*response));
  scanners_.post([this, call, query] {
    call->guard([&] {
      Response page = query(*call, store_.read(), Effort::full).value();
      page.paces_sender = true;
      call->reply(std::move(page));
    });
  });
}

void TableService::execute(const CallPtr& call) {
  switch (call->operation.kind) {
    case Operation::Kind::get_entity:
      return call->reply(get_entity(*call, store_.read()));
    case Operation::Kind::query_entities:
      return run_query(call, query_entities);
    case Operation::Kind::write_entities:
      return write_entities(call, store_);
    case Operation::Kind::create_table:
      return create_table(call, store_);
    case Operation::Kind::delete_table:
      return delete_table(call, store_);
    case Operation::Kind::get_table:
      return call->reply(get_table(*call, store_.read()));
    case Operation::Kind::query_tables:
      return run_query(call, query_tables);
    case Operation::Kind::get_policies:
      return call->reply(get_policies(*call, store_.read()));
    case Operation::Kind::set_policies:
      return set_policies(call, store_);
    case Operation::Kind::get_properties:
      return call->reply(get_properties(*call, store_.read()));
    case Operation::Kind::set_properties:
      return set_properties(call, store_);
    case Operation::Kind::get_stats:
      return call->reply(get_stats());
    case Operation::Kind::get_delegation_key:
      return call->reply(get_delegation_key(*call));
  }
}

}  // namespace lazulite
