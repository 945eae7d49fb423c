#include "server/call/reply_style.h"

#include <fmt/format.h>

#include "odata/api_version.h"

namespace lazulite {
namespace {

std::string_view requested_format(const Headers& headers, const QueryString& query) {
  const auto format = query.get("$format");
  return format.empty() ? headers.get("Accept") : format;
}

void require_json_version(std::string_view version) {
  if (version < api_version::json) {
    throw ApiError(errors::json_not_supported,
                   fmt::format("JSON needs x-ms-version {} or later", api_version::json));
  }
}

}  // namespace

Metadata requested_metadata(const Headers& headers, const QueryString& query) {
  const auto format = requested_format(headers, query);
  if (contains_ignoring_case(format, "=nometadata")) return Metadata::none;
  return contains_ignoring_case(format, "=fullmetadata") ? Metadata::full : Metadata::minimal;
}

void require_json_reply(const Headers& headers, const QueryString& query,
                        std::string_view version) {
  const auto format = requested_format(headers, query);
  if (contains_ignoring_case(format, "json")) return require_json_version(version);
  if (!contains(format, "/*")) {
    throw ApiError(errors::atom_not_supported,
                   "send Accept: application/json; without it, Azure assumes Atom");
  }
}

void require_json_body(const Headers& headers, std::string_view version) {
  const auto type = headers.get("Content-Type");
  if (contains_ignoring_case(type, "json")) return require_json_version(version);
  if (contains_ignoring_case(type, "xml"))
    throw ApiError(errors::atom_not_supported, "send the body as application/json");
}

ReplyStyle::Prefer requested_preference(const Headers& headers) {
  for (auto rest = headers.get("Prefer"); !rest.empty();) {
    const auto preference = trim(take_until(rest, ','));
    if (equals_ignoring_case(preference, "return-no-content"))
      return ReplyStyle::Prefer::no_content;
    if (equals_ignoring_case(preference, "return-content")) return ReplyStyle::Prefer::content;
  }
  return ReplyStyle::Prefer::unstated;
}

void add_preference_applied(Response& response, const ReplyStyle& style) {
  if (style.prefer == ReplyStyle::Prefer::unstated) return;
  response.add_header("Preference-Applied", style.prefer == ReplyStyle::Prefer::content
                                                ? "return-content"
                                                : "return-no-content");
}

void add_preference_applied(Response& response, const ReplyStyle& style, const ApiError& error) {
  if (!error.is(errors::foreign_etag) && !error.is(errors::table_not_found))
    add_preference_applied(response, style);
}

}  // namespace lazulite
