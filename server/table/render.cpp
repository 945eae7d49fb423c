#include "server/table/render.h"

#include <fmt/format.h>

#include "odata/model/encoding.h"
#include "odata/wire/error_document.h"
#include "odata/wire/resource.h"
#include "server/table/attempt.h"
#include "server/table/batch_reply.h"
#include "server/table/envelope.h"

namespace lazulite {
namespace {

Envelope envelope_for(const Request& request, const Target& target) {
  return {request, *target.errors, target.cors_rules, target.version};
}

Response error_reply(const Envelope& envelope, const ApiError& error, const ReplyStyle& style) {
  Response response = envelope.error(error);
  add_preference_applied(response, style, error);
  return response;
}

// A property's name may have letters beyond ASCII.
std::string index_header(const std::vector<std::string>& properties) {
  std::string names;
  for (const std::string& property : properties)
    names.append(names.empty() ? "" : ", ").append(percent_encode(property));
  return names;
}

// One member for each kind of outcome.
class Renderer {
 public:
  Renderer(const Call& call, const Envelope& envelope)
      : operation_(call.operation),
        dialect_(*call.target.dialect),
        links_(call.target.address.links()),
        writer_(*operation_.style.writer),
        envelope_(envelope) {}

  Response operator()(outcomes::Done /*done*/) const { return {204}; }
  Response operator()(outcomes::Accepted /*accepted*/) const { return {202}; }
  Response operator()(outcomes::NoReply /*none*/) const { return {.drops_connection = true}; }

  Response operator()(outcomes::TableCreated /*created*/) const {
    const bool has_content = operation_.style.prefer != ReplyStyle::Prefer::no_content;
    Response response{has_content ? 201 : 204};
    add_preference_applied(response, operation_.style);
    if (has_content)
      response.set_body(writer_.content_type(), writer_.table(links_, operation_.table));
    add_location(response, fmt::format("Tables('{}')", operation_.table));
    return response;
  }

  Response operator()(const outcomes::OneTable& table) const {
    return with_payload(writer_.table(links_, table.name));
  }

  Response operator()(const outcomes::TablePage& page) const {
    Response response = with_payload(writer_.tables(links_, page.names));
    if (page.next)
      response.add_header("x-ms-continuation-NextTableName", dialect_.encode_token(*page.next));
    return response;
  }

  Response operator()(const outcomes::Document& document) const {
    Response response;
    response.set_body(xml_content_type, std::string(byte_order_mark).append(document.xml));
    return response;
  }

  Response operator()(outcomes::OneEntity entity) const {
    Response response = with_payload(std::move(entity.payload));
    response.add_header("ETag", format_etag(entity.timestamp));
    return framed([&](std::size_t) { return std::move(response); });
  }

  Response operator()(outcomes::EntityPage page) const {
    Response response = with_payload(std::move(page.payload));
    if (page.next) {
      response.add_header("x-ms-continuation-NextPartitionKey",
                          dialect_.encode_token(page.next->partition_key));
      response.add_header("x-ms-continuation-NextRowKey",
                          dialect_.encode_token(page.next->row_key));
    }
    return framed([&](std::size_t) { return std::move(response); });
  }

  Response operator()(const outcomes::Written& written) const {
    const auto& writes = std::get<operations::WriteEntities>(operation_.what).writes;
    return framed([&](std::size_t index) {
      return entity_written(writes[index], written.entities[index],
                            operation_.batch ? operation_.batch->styles[index] : operation_.style);
    });
  }

  Response operator()(const EntityFailure& failure) const {
    if (!operation_.batch) return (*this)(failure.error);
    return failed_batch_reply(*operation_.batch, envelope_.request_id,
                              {failure.index, dialect_.reword(failure.error), failure.stage});
  }

  Response operator()(const ApiError& error) const {
    return error_reply(envelope_, dialect_.reword(error), operation_.style);
  }

 private:
  Response with_payload(std::string payload) const {
    Response response;
    response.set_body(writer_.content_type(), std::move(payload));
    return response;
  }

  template <typename Part>
  Response framed(const Part& part) const {
    return operation_.batch ? batch_reply(*operation_.batch, envelope_.request_id, part) : part(0);
  }

  void add_location(Response& response, std::string_view path) const {
    std::string url;
    url.reserve(links_.base_url.size() + 1 + path.size());
    url.append(links_.base_url).append("/").append(path);
    response.add_header("Location", url);
    if (response.body.empty()) response.add_header("DataServiceId", url);
  }

  Response entity_written(const Write& write, const Stored& stored, const ReplyStyle& style) const {
    Response response{204};
    if (write.kind == Write::Kind::remove) return response;

    const bool is_insert = write.kind == Write::Kind::insert;
    const EntityView entity = stored.view(write);
    add_preference_applied(response, style);
    if (returns_content(style, write)) {
      response.status = is_insert ? 201 : 200;
      response.set_body(style.writer->content_type(),
                        style.writer->entity(links_, operation_.table, {}, entity));
    }
    if (is_insert)
      add_location(response, entity_path(operation_.table, entity.partition_key, entity.row_key));
    response.add_header("ETag", format_etag(entity.timestamp));
    return response;
  }

  const Operation& operation_;
  const Dialect& dialect_;
  const Links links_;
  const PayloadWriter& writer_;
  const Envelope& envelope_;
};

}  // namespace

Response render(const Call& call, Outcome outcome) {
  const Envelope envelope = envelope_for(call.request, call.target);
  const bool has_read = !std::holds_alternative<ApiError>(outcome.what);
  auto response =
      attempt([&] { return std::visit(Renderer(call, envelope), std::move(outcome.what)); });
  if (!response) return envelope.refuse(response.error());
  if (outcome.plan_class && has_read) {
    response->add_header("x-lazulite-plan", plan_class_name(*outcome.plan_class));
    response->add_header("x-lazulite-rows-read", std::to_string(outcome.rows_read));
    response->add_header("x-lazulite-azure-rows-read", std::to_string(outcome.azure_rows_read));
    if (!outcome.indexes.empty())
      response->add_header("x-lazulite-index", index_header(outcome.indexes));
  }
  if (outcome.warning && has_read) response->set_warning(*outcome.warning);
  return envelope.seal(std::move(*response));
}

Response render(const Request& request, const Target& target, const Refusal& refusal) {
  const Envelope envelope = envelope_for(request, target);
  return envelope.seal(error_reply(envelope, target.dialect->reword(refusal.error), refusal.style));
}

}  // namespace lazulite
