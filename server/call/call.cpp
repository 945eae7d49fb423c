#include "server/call/call.h"

#include "auth/bearer.h"
#include "odata/value.h"

namespace lazulite {
namespace {

constexpr std::size_t client_request_id_max = 1024;

}  // namespace

Call::Call(const Request& request, Respond respond)
    : request(request), request_id(random_guid()), respond_(std::move(respond)) {}

void Call::reply(Response response) {
  for (std::size_t left = before_reply.size(); left > 0; --left) before_reply[left - 1](response);
  response.add_header("x-ms-request-id", request_id);
  if (!version.empty()) response.add_header("x-ms-version", version);
  const auto client_id = request.headers.get("x-ms-client-request-id");
  if (!client_id.empty() && client_id.size() <= client_request_id_max) {
    response.add_header("x-ms-client-request-id", client_id);
  }
  if (!wants_xml_errors) response.headers += uncacheable_headers;
  if (cors) cors->add_headers(response);
  respond_(std::move(response));
}

Response Call::error_reply(const ApiError& error) const {
  if (is_control)
    return error_response(ApiError(error).worded(error.what()), "application/json", request_id);
  // Azure's front end refuses credentials before anything has looked at the metadata level.
  const bool from_front_end =
      error.is(errors::authentication_failed) || error.is(errors::bearer_challenge);
  Response response = error_response(error,
                                     wants_xml_errors ? xml_content_type
                                     : from_front_end ? "application/json"
                                                      : json_content_type(operation.style.metadata),
                                     request_id);
  if (error.is(errors::bearer_challenge))
    response.add_header("WWW-Authenticate", bearer_challenge_header);
  if (!operation.batch) add_preference_applied(response, operation.style, error);
  return response;
}

void Call::guard(const std::function<void()>& step) {
  try {
    step();
  } catch (const ApiError& error) {
    fail(error);
  } catch (const std::exception& error) {
    fail(ApiError(errors::internal_error, error.what()));
  }
}

}  // namespace lazulite
