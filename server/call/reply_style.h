#pragma once

#include <optional>
#include <string_view>

#include "odata/entity_writer.h"
#include "odata/query_string.h"
#include "server/transport/message.h"

namespace lazulite {

// How the client wants the reply to one request, or to one part of a batch.
struct ReplyStyle {
  enum class Prefer { unstated, content, no_content };

  Metadata metadata = Metadata::minimal;
  Prefer prefer = Prefer::unstated;
  std::optional<std::string_view> content_id;
};

// Azure puts these on every OData reply.
inline constexpr std::string_view uncacheable_headers =
    "X-Content-Type-Options: nosniff\r\nCache-Control: no-cache\r\n";

// From $format, else Accept.
Metadata requested_metadata(const Headers& headers, const QueryString& query);

// Throw 415 for Atom, and for JSON on a version before it.
void require_json_reply(const Headers& headers, const QueryString& query, std::string_view version);
void require_json_body(const Headers& headers, std::string_view version);

ReplyStyle::Prefer requested_preference(const Headers& headers);

// Unless the client says otherwise, only an insert is answered with the entity.
inline bool returns_content(const ReplyStyle& style, const Write& write) {
  if (style.prefer == ReplyStyle::Prefer::unstated) return write.kind == Write::Kind::insert;
  return style.prefer == ReplyStyle::Prefer::content;
}

void add_preference_applied(Response& response, const ReplyStyle& style);

// Azure adds it to errors too, but for those that it finds before it looks at the preference.
void add_preference_applied(Response& response, const ReplyStyle& style, const ApiError& error);

}  // namespace lazulite
