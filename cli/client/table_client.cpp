#include "cli/client/table_client.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <cmath>
#include <limits>
#include <random>
#include <thread>

#include "auth/shared_key.h"
#include "odata/filter/type_mismatch.h"
#include "odata/model/encoding.h"
#include "odata/model/error.h"
#include "odata/model/json_text.h"
#include "odata/model/limits.h"
#include "odata/model/wording.h"
#include "odata/wire/api_version.h"
#include "odata/wire/batch.h"
#include "odata/wire/json_entity_reader.h"
#include "odata/wire/json_entity_writer.h"
#include "odata/wire/query_string.h"
#include "odata/wire/resource.h"
#include "platform/random.h"
#include "platform/stop_signals.h"
#include "storage/storage_error.h"

namespace lazulite {
namespace {

using namespace std::chrono_literals;

// A longer Retry-After is taken for a refusal.
constexpr auto retry_after_max = 10min;

constexpr std::string_view json_type = "application/json";
constexpr std::string_view minimal_json_type = "application/json;odata=minimalmetadata";

std::chrono::milliseconds back_off(int attempt) {
  thread_local std::minstd_rand random(static_cast<std::uint32_t>(platform::random_number()));
  const auto ceiling = 20ms * (1 << std::min(attempt - 1, 8));
  return std::chrono::duration_cast<std::chrono::milliseconds>(
      ceiling * std::uniform_real_distribution(0.5, 1.0)(random));
}

// In steps, so that Ctrl-C ends it.
void wait_for(std::chrono::milliseconds time) {
  for (constexpr auto step = 100ms; time > 0ms; time -= step) {
    platform::throw_if_interrupted();
    std::this_thread::sleep_for(std::min(time, step));
  }
}

bool is_busy(const ServiceError& error) { return error.status() == 503 || error.status() == 429; }

bool leaves_doubt(int status) {
  return status == 408 || status == 500 || status == 502 || status == 504;
}

HttpReply expect_success(HttpReply reply) {
  if (reply.status / 100 != 2) throw ServiceError(reply);
  return reply;
}

void add_parameter(std::string& path, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  path += fmt::format("{}{}={}", contains(path, "?") ? '&' : '?', name, percent_encode(value));
}

std::vector<std::string_view> split_page(simdjson::ondemand::parser& parser, std::string& body) {
  body.reserve(body.size() + simdjson::SIMDJSON_PADDING);
  std::vector<std::string_view> entities;
  try {
    simdjson::ondemand::document page = parser.iterate(body.data(), body.size(), body.capacity());
    for (simdjson::ondemand::object entity : page["value"].get_array()) {
      entities.push_back(entity.raw_json());
    }
  } catch (const simdjson::simdjson_error& error) {
    throw std::runtime_error(fmt::format("the reply is not a Table service's: {}", error.what()));
  }
  return entities;
}

void append_body(std::string& out, EntityView entity) {
  entity.timestamp = {};
  append_entity_json(out, entity);
  // Azurite takes a bare 2.0 for an Int32.
  for (std::size_t index = 0; index < entity.properties.size(); ++index) {
    const auto [name, value] = entity.properties[index];
    if (value.type != EdmType::float64 || std::fmod(value.as<double>(), 1) != 0) continue;
    out.back() = ',';
    out += fmt::format(R"("{}@odata.type":"Edm.Double"}})", name);
  }
}

void append_change(std::string& out, std::string_view base_url, std::string_view table,
                   Write::Kind kind, const Entity& entity) {
  if (kind == Write::Kind::insert) {
    out.append("POST ").append(base_url).append("/").append(table);
  } else {
    out.append(kind == Write::Kind::merge ? "MERGE " : "PUT ").append(base_url).append("/");
    out.append(entity_path(table, entity.partition_key, entity.row_key));
  }
  out += " HTTP/1.1\r\n";
  append_header(out, "Content-Type", json_type);
  append_header(out, "Accept", minimal_json_type);
  append_header(out, "Prefer", "return-no-content");
  append_header(out, "DataServiceVersion", "3.0");
  out += "\r\n";
  append_body(out, entity.view());
}

// A batch is answered 202 whatever became of it; the outcome is in its parts.
void check_batch_reply(const HttpReply& reply, std::size_t changes) {
  std::size_t done = 0;
  for (const BatchPart& part : parse_batch(reply.header("Content-Type"), reply.body)) {
    for (const BatchMessage& message : part.messages) {
      auto start_line = message.start_line;
      take_until(start_line, ' ');
      HttpReply inner{parse_number<int>(take_until(start_line, ' ')).value_or(0)};
      if (inner.status / 100 == 2) {
        ++done;
        continue;
      }
      for (const auto& [name, value] : message.headers) inner.headers.emplace_back(name, value);
      inner.headers.insert(inner.headers.end(), reply.headers.begin(), reply.headers.end());
      inner.body = message.body;
      inner.retry_after = std::chrono::seconds(
          parse_number<std::uint32_t>(inner.header("Retry-After")).value_or(0));
      throw ServiceError(inner);
    }
  }
  if (done != changes) {
    throw TransportError(TransportError::Kind::interrupted,
                         fmt::format("the service answered {} of {} writes", done, changes));
  }
}

}  // namespace

TableClient::TableClient(Endpoint endpoint, Patience patience, bool has_connected)
    : endpoint_(std::move(endpoint)),
      patience_(patience),
      http_(endpoint_.origin, patience.timeout),
      has_connected_(has_connected) {}

HttpReply TableClient::send(std::string_view method, std::string_view path_and_query,
                            std::string_view body, std::string_view content_type) {
  std::string target = endpoint_.base_path + std::string(path_and_query);
  const std::string date = format_http_date(now());
  Headers headers;
  headers.add("x-ms-version", api_version::usual);
  headers.add("x-ms-date", date);
  headers.add("Accept", content_type == "application/xml" ? content_type : minimal_json_type);
  headers.add("DataServiceVersion", "3.0");
  if (method != "GET") headers.add("Content-Type", content_type);

  std::string authorization;
  if (!endpoint_.account.keys.empty()) {
    std::string_view query = target;
    const auto path = take_until(query, '?');
    authorization =
        shared_key_lite_header(endpoint_.account, date, path, QueryString(query).get("comp"));
    headers.add("Authorization", authorization);
  } else if (!endpoint_.sas.empty()) {
    target.append(contains(target, "?") ? "&" : "?").append(endpoint_.sas);
  }
  HttpReply reply = http_.send(method, target, headers, body);
  has_connected_ = true;
  return expect_success(std::move(reply));
}

HttpReply TableClient::with_retries(bool may_repeat, const std::function<HttpReply()>& attempt) {
  in_doubt_ = false;
  for (int count = 1;; ++count) {
    const auto may_go_on = [&] { return count < patience_.attempts && (may_repeat || !in_doubt_); };
    try {
      return attempt();
    } catch (const ServiceError& error) {
      if (!is_busy(error) && !leaves_doubt(error.status())) throw;
      if (contains(error.what(), damage_advice)) throw;  // which no wait will heal
      in_doubt_ |= leaves_doubt(error.status());
      if (!may_go_on() || error.retry_after() > retry_after_max) throw;
      wait_for(error.retry_after());
    } catch (const TransportError& error) {
      in_doubt_ |= error.kind == TransportError::Kind::interrupted;
      has_connected_ |= in_doubt_;
      if (error.kind == TransportError::Kind::untrusted || !has_connected_ || !may_go_on()) throw;
    }
    wait_for(back_off(count));
  }
}

HttpReply TableClient::call(std::string_view method, std::string_view path_and_query,
                            std::string_view body, std::string_view content_type) {
  return with_retries(method != "POST",
                      [&] { return send(method, path_and_query, body, content_type); });
}

HttpReply TableClient::post_until_answered(std::string_view path_and_query, std::string_view body) {
  return with_retries(true, [&] { return send("POST", path_and_query, body, json_type); });
}

std::vector<std::string> TableClient::tables() {
  std::vector<std::string> names;
  query({"Tables"}, [&](std::string_view json) {
    const auto table = parse_entity(json);
    if (const auto name = PropertiesView(table.properties).find("TableName")) {
      names.emplace_back(name->bytes);
    }
  });
  return names;
}

void TableClient::create_table(std::string_view table) {
  const auto body = fmt::format(R"({{"TableName":{}}})", json_string(table));
  // Azure takes at least 40 seconds, and has no upper bound.
  for (bool is_first = true;; is_first = false) {
    try {
      post_until_answered("/Tables", body);
      return;
    } catch (const ServiceError& error) {
      if (error.code() == errors::table_exists.code) return;
      if (error.code() != errors::table_being_deleted.code) throw;
    }
    if (is_first) {
      fmt::print(stderr,
                 "Note: the table {} is still being deleted; waiting until its name is free.\n",
                 displayable(table));
    }
    wait_for(1s);
  }
}

void TableClient::query(const TableQuery& query,
                        const std::function<void(std::string_view)>& on_entity) {
  std::string first_page = "/" + percent_encode(query.table);
  if (query.table != "Tables") first_page += "()";
  add_parameter(first_page, "$filter", query.filter);
  add_parameter(first_page, "$select", query.select);

  simdjson::ondemand::parser parser;
  HttpReply page;
  auto wanted = query.top.value_or(std::numeric_limits<std::size_t>::max());
  for (bool is_first = true; wanted > 0; is_first = false) {
    std::string path = first_page;
    for (const std::string name : {"NextPartitionKey", "NextRowKey", "NextTableName"}) {
      add_parameter(path, name, page.header("x-ms-continuation-" + name));
    }
    if (!is_first && path == first_page) return;
    if (wanted < limits::page_rows_max) add_parameter(path, "$top", std::to_string(wanted));
    page = call("GET", path);
    for (const auto& [name, value] : page.headers) {
      if (equals_ignoring_case(name, warning_header) && value.starts_with(type_mismatch_code) &&
          !query.allows_type_mismatch) {
        throw TypeMismatch(printable(value));
      }
    }
    for (const auto entity : split_page(parser, page.body)) {
      on_entity(entity);
      if (--wanted == 0) return;
    }
  }
}

void TableClient::write_batch(std::string_view table, Write::Kind kind,
                              std::span<const Entity> entities) {
  const std::string base_url = endpoint_.url();
  BatchWriter writer(BatchWriter::Direction::request);
  writer.begin_changeset();
  for (const Entity& entity : entities) {
    append_change(writer.begin_message(), base_url, table, kind, entity);
  }
  writer.end_changeset();
  const std::string content_type = writer.content_type();
  const std::string body = std::move(writer).finish();
  with_retries(true, [&] {
    HttpReply reply = send("POST", "/$batch", body, content_type);
    check_batch_reply(reply, entities.size());
    return reply;
  });
}

std::size_t batch_bytes(const Endpoint& endpoint, const Entity& entity) {
  constexpr std::size_t framing = 1024;      // headers and delimiters, those of the batch too
  constexpr std::size_t per_property = 128;  // punctuation, an annotation, a number's digits
  // Keys stand in the URL and in the body; names stand before the annotation and the value.
  const std::size_t text =
      entity.partition_key.size() + entity.row_key.size() + entity.properties.size();
  return framing + endpoint.origin.host.size() + endpoint.base_path.size() +
         per_property * PropertiesView(entity.properties).size() + json_escape_growth * 2 * text;
}

}  // namespace lazulite
