#include "server/table/writes.h"

#include <fmt/format.h>

#include "odata/resource.h"
#include "odata/service_properties.h"
#include "server/table/batch_reply.h"

namespace lazulite {
namespace {

constexpr std::size_t small_body_bytes = 128 << 10;

using Change = void (*)(Call&, Transaction&);
using Answer = Response (*)(const Call&);

void submit(const CallPtr& call, Store& store, Change change, Answer answer) {
  store.submit({[&call = *call, change](Transaction& transaction) {
                  if (call.address.is_fork())
                    require_fork_exists(transaction, call.address.account);
                  change(call, transaction);
                },
                [call, answer](const std::optional<ApiError>& error) {
                  call->guard(
                      [&] { call->reply(error ? call->error_reply(*error) : answer(*call)); });
                },
                call->request.is_alone && call->request.body.size() < small_body_bytes});
}

Response no_content(const Call& /*call*/) { return {204}; }

void add_location(Response& response, const Call& call, std::string_view path) {
  std::string url;
  url.reserve(call.address.base_url.size() + 1 + path.size());
  url.append(call.address.base_url).append("/").append(path);
  response.add_header("Location", url);
  if (response.body.empty()) response.add_header("DataServiceId", url);
}

Response table_created(const Call& call) {
  const auto& [metadata, prefer, content_id] = call.operation.style;
  Response response{prefer == ReplyStyle::Prefer::no_content ? 204 : 201};
  add_preference_applied(response, call.operation.style);
  if (response.status == 201) {
    response.set_body(json_content_type(metadata),
                      table_json(call.json_format(metadata), call.operation.table));
  }
  add_location(response, call, fmt::format("Tables('{}')", call.operation.table));
  return response;
}

Response entity_written(const Call& call, const Write& write, const ReplyStyle& style) {
  Response response{204};
  if (write.kind == Write::Kind::remove) return response;
  const bool is_insert = write.kind == Write::Kind::insert;
  const Entity& entity = write.entity;
  add_preference_applied(response, style);
  if (returns_content(style, write)) {
    response.status = is_insert ? 201 : 200;
    response.set_body(
        json_content_type(style.metadata),
        EntityWriter(call.json_format(style.metadata), call.operation.table).single(entity.view()));
  }
  if (is_insert)
    add_location(response, call,
                 entity_path(call.operation.table, entity.partition_key, entity.row_key));
  response.add_header("ETag", format_etag(entity.timestamp));
  return response;
}

Response entities_written(const Call& call) {
  const Operation& operation = call.operation;
  if (!operation.batch) return entity_written(call, operation.writes.front(), operation.style);
  if (operation.batch->failure) return failed_batch_reply(call, *operation.batch->failure);
  return batch_reply(call, [&](std::size_t index) {
    return entity_written(call, operation.writes[index], operation.batch->styles[index]);
  });
}

void apply_writes(Call& call, Transaction& transaction) {
  Operation& operation = call.operation;
  auto failure = transaction.apply(call.address.account, operation.table, operation.writes);
  if (!failure) return;
  if (!operation.batch) throw std::move(failure->error);
  operation.batch->failure = std::move(failure);
}

}  // namespace

void create_table(const CallPtr& call, Store& store) {
  submit(
      call, store,
      [](Call& call, Transaction& transaction) {
        transaction.create_table(call.address.account, call.operation.table);
      },
      table_created);
}

void delete_table(const CallPtr& call, Store& store) {
  submit(
      call, store,
      [](Call& call, Transaction& transaction) {
        transaction.drop_table(call.address.account, call.operation.table);
      },
      no_content);
}

void set_policies(const CallPtr& call, Store& store) {
  submit(
      call, store,
      [](Call& call, Transaction& transaction) {
        transaction.set_policies(call.address.account, call.operation.table,
                                 call.operation.policies);
      },
      no_content);
}

void set_properties(const CallPtr& call, Store& store) {
  submit(
      call, store,
      [](Call& call, Transaction& transaction) {
        const auto& account = call.address.account;
        transaction.set_service_properties(
            account,
            update_service_properties(transaction.service_properties(account), call.request.body));
      },
      [](const Call&) { return Response{202}; });
}

void write_entities(const CallPtr& call, Store& store) {
  // A changeset that is empty, or was refused while it was parsed.
  if (call->operation.writes.empty()) return call->reply(entities_written(*call));
  submit(call, store, apply_writes, entities_written);
}

}  // namespace lazulite
