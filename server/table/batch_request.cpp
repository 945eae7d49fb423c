#include "server/table/batch_request.h"

#include <fmt/format.h>

#include "odata/batch.h"
#include "odata/limits.h"
#include "server/table/entity_request.h"
#include "server/transport/limits.h"

namespace lazulite {
namespace {

// A part's request line, taken apart. Its host is ignored, and its path may leave the account out.
struct RequestLine {
  RequestLine(std::string_view line, std::string_view account) : method(take_until(line, ' ')) {
    // Some clients leave the spaces of a key unescaped, so the URL ends at the last one.
    const auto version = line.rfind(" HTTP/1.");
    if (version == std::string_view::npos)
      throw ApiError(errors::invalid_input, "a part must start with METHOD URL HTTP/1.1");
    auto url = without_origin(trim(line.substr(0, version)));
    if (url.size() > limits::url_bytes_max) {
      throw ApiError(errors::uri_too_long,
                     fmt::format("a URL has at most {} bytes", limits::url_bytes_max));
    }
    path = take_until(url, '?');
    query = QueryString(url);
    if (path.starts_with('/')) path.remove_prefix(1);
    std::string_view rest = path;
    const auto first = take_until(rest, '/');
    if (!rest.empty() && first.starts_with(account) &&
        (first.size() == account.size() || first.substr(account.size()) == secondary_suffix)) {
      path = rest;
    }
  }

  std::string_view method;
  std::string_view path;
  QueryString query;
};

void add_change(Call& call, EntityRequest& request, ReplyStyle& style) {
  Operation& operation = call.operation;
  Write write = parse_entity_write(call, request, style);
  if (operation.writes.empty()) {
    operation.table = std::move(request.resource.table);
  } else if (!equals_ignoring_case(request.resource.table, operation.table) ||
             write.entity.partition_key != operation.writes.front().entity.partition_key) {
    throw ApiError(
        errors::different_partitions,
        fmt::format("every change must be to the table '{}' and the PartitionKey '{}'",
                    operation.table, excerpt(operation.writes.front().entity.partition_key)));
  }
  operation.writes.push_back(std::move(write));
}

void parse_part(Call& call, const BatchMessage& message, bool is_change, ReplyStyle& style) {
  style.content_id = message.headers.find("Content-ID");
  const RequestLine line(message.start_line, call.address.account);
  style.metadata = requested_metadata(message.headers, line.query);
  EntityRequest request{effective_method(line.method, message.headers), parse_resource(line.path),
                        line.query, message.headers, message.body};
  if (request.resource.kind != Resource::Kind::entities &&
      request.resource.kind != Resource::Kind::entity) {
    throw ApiError(errors::invalid_input, "a batch holds operations on entities alone");
  }
  if ((request.method == "GET") == is_change) {
    throw ApiError(errors::invalid_input, "writes belong inside a changeset, and a GET outside");
  }
  if (is_change) return add_change(call, request, style);
  parse_entity_read(call, request);
}

}  // namespace

void parse_batch_request(Call& call) {
  Operation& operation = call.operation;
  // Clang does not see that a nested struct with member defaults has a default constructor.
  Operation::Batch& batch = operation.batch.emplace(Operation::Batch{});
  const auto parts = parse_batch(call.request.headers.get("Content-Type"), call.request.body);
  if (parts.empty()) throw ApiError(errors::invalid_input, "the batch is empty");
  batch.has_second_changeset = parts.size() > 1;
  if (parts.size() > 1 && !(parts[0].is_changeset && parts[1].is_changeset)) {
    throw ApiError(errors::invalid_input, "a GET must be alone in its batch");
  }

  const auto& [is_changeset, messages] = parts.front();
  batch.is_changeset = is_changeset;
  batch.styles.resize(messages.size());
  operation.writes.reserve(messages.size());
  std::size_t index = 0;
  try {
    for (; index < std::min(messages.size(), limits::batch_changes_max); ++index) {
      parse_part(call, messages[index], is_changeset, batch.styles[index]);
    }
    if (index < messages.size()) {
      --index;  // Azure blames the last change that it read
      throw ApiError(errors::too_many_changes);
    }
  } catch (const ApiError& error) {
    batch.failure = {index, error};
    operation.writes.clear();
  }
  if (!is_changeset) operation.style = batch.styles.front();
}

}  // namespace lazulite
