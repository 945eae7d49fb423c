#include "server/table/operation_parser.h"

#include <fmt/format.h>

#include "odata/access_policy.h"
#include "odata/continuation.h"
#include "odata/entity_parser.h"
#include "odata/names.h"
#include "server/table/batch_request.h"
#include "server/table/entity_request.h"

namespace lazulite {
namespace {

using Kind = Operation::Kind;

[[noreturn]] void throw_method(std::string_view allowed) {
  throw ApiError(errors::method_not_allowed, fmt::format("this resource takes {}", allowed));
}

void authorize(Call& call, Kind kind, Action action) {
  call.grant.require(action);
  call.operation.kind = kind;
}

void require_json_reply(const Call& call) {
  require_json_reply(call.request.headers, call.query, call.version);
}

void parse_service(Call& call, std::string_view method) {
  const auto component = call.query.get("comp");
  if (component.empty())
    throw ApiError(errors::invalid_uri, "name a table, or /Tables to list them");
  if (call.query.get("restype") != "service" ||
      (component != "properties" && component != "stats" && component != "userdelegationkey")) {
    throw ApiError(errors::invalid_query_parameter,
                   "the Table service takes restype=service, with comp=properties, stats or "
                   "userdelegationkey");
  }
  if (component == "userdelegationkey") {
    if (method != "POST") throw_method("POST");
    authorize(call, Kind::get_delegation_key, Action::delegate);
  } else if (component == "stats") {
    if (method != "GET") throw_method("GET");
    authorize(call, Kind::get_stats, Action::read_service);
    if (!call.address.is_secondary) {
      throw ApiError(errors::invalid_query_parameter,
                     fmt::format("stats are at {}-secondary", call.address.account));
    }
  } else if (method == "GET") {
    authorize(call, Kind::get_properties, Action::read_service);
  } else if (method == "PUT") {
    authorize(call, Kind::set_properties, Action::write_service);
  } else {
    throw_method("GET and PUT");
  }
}

void parse_policies(Call& call, EntityRequest& request) {
  if (call.query.get("comp") != "acl" || request.resource.kind != Resource::Kind::entities) {
    throw ApiError(errors::invalid_query_parameter, "the only comp of a table is acl");
  }
  if (request.method != "GET" && request.method != "PUT") throw_method("GET and PUT");
  authorize(call, request.method == "GET" ? Kind::get_policies : Kind::set_policies,
            Action::manage_policies);
  check_addressed_table(request.resource.table);
  call.operation.table = std::move(request.resource.table);
  if (request.method == "GET") return;
  if (const auto policies = parse_access_policies(request.body); !policies.empty()) {
    call.operation.policies = access_policies_xml(policies);
  }
}

void parse_create_table(Call& call) {
  Operation& operation = call.operation;
  authorize(call, Kind::create_table, Action::create_table);
  require_json_body(call.request.headers, call.version);
  operation.style.prefer = requested_preference(call.request.headers);
  if (operation.style.prefer != ReplyStyle::Prefer::no_content) require_json_reply(call);
  const ParsedEntity body = parse_entity(call.request.body);
  const auto name = PropertiesView(body.properties).find("TableName");
  if (!name || name->type != EdmType::string) {
    throw ApiError(name ? errors::invalid_input : errors::properties_need_value,
                   R"(send {"TableName":"..."})");
  }
  check_table_name(name->bytes);
  operation.table = name->bytes;
}

void check_table_filter(const Filter& filter) {
  if (filter.kind == Filter::Kind::comparison && filter.comparison.name != "TableName") {
    throw ApiError(errors::invalid_input, fmt::format("tables have a TableName, and no {}",
                                                      excerpt(filter.comparison.name)));
  }
  for (const Filter& operand : filter.operands) check_table_filter(operand);
}

void parse_query_tables(Call& call) {
  Operation& operation = call.operation;
  authorize(call, Kind::query_tables, Action::list_tables);
  require_json_reply(call);
  operation.options = parse_query_options(call.query);
  operation.page_rows = operation.options.top;
  check_table_filter(operation.options.filter);
  if (const auto token = call.query.get("NextTableName"); !token.empty())
    operation.key.partition_key = decode_token(token);
}

void parse_table(Call& call, EntityRequest& request) {
  if (request.method == "GET") {
    authorize(call, Kind::get_table, Action::list_tables);
    require_json_reply(call);
  } else if (request.method == "DELETE") {
    authorize(call, Kind::delete_table, Action::delete_table);
  } else {
    throw_method("GET and DELETE");
  }
  call.operation.table = std::move(request.resource.table);
}

void parse_entities(Call& call, EntityRequest& request) {
  if (request.method == "GET") {
    parse_entity_read(call, request);
    return require_json_reply(call);
  }
  Operation& operation = call.operation;
  operation.writes.push_back(parse_entity_write(call, request, operation.style));
  operation.table = std::move(request.resource.table);
  if (returns_content(operation.style, operation.writes.front())) require_json_reply(call);
}

void parse_by_resource(Call& call, EntityRequest& request) {
  const auto kind = request.resource.kind;
  if (kind == Resource::Kind::service) return parse_service(call, request.method);
  if (call.query.find("comp")) return parse_policies(call, request);
  if (kind == Resource::Kind::table) return parse_table(call, request);
  if (kind == Resource::Kind::tables) {
    if (request.method == "POST") return parse_create_table(call);
    if (request.method == "GET") return parse_query_tables(call);
    throw_method("GET and POST");
  }
  if (kind == Resource::Kind::batch) {
    if (request.method != "POST") throw_method("POST");
    return parse_batch_request(call);
  }
  parse_entities(call, request);
}

}  // namespace

void parse_operation(Call& call) {
  const Request& http = call.request;
  EntityRequest request{effective_method(http.method, http.headers),
                        parse_resource(call.address.path), call.query, http.headers, http.body};
  if (const auto timeout = call.query.get("timeout"); !std::ranges::all_of(timeout, is_digit)) {
    throw ApiError(errors::invalid_query_parameter, "timeout is a number of seconds");
  }
  parse_by_resource(call, request);

  const auto& batch = call.operation.batch;
  if (call.address.is_secondary && (batch ? batch->is_changeset : request.method != "GET")) {
    throw ApiError(errors::read_only_endpoint, "the secondary endpoint is read-only");
  }
}

}  // namespace lazulite
