#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/client/connection_string.h"
#include "cli/client/http_client.h"
#include "cli/client/service_error.h"
#include "odata/model/entity.h"

namespace lazulite {

struct Patience {
  std::chrono::seconds timeout{90};
  int attempts = 18;  // about 40 seconds of back-off
};

struct TableQuery {
  std::string table;
  std::string filter;
  std::string select;              // a comma list
  std::optional<std::size_t> top;  // a total, not a page size
  bool allows_type_mismatch = false;
};

// A filter has a literal of the wrong type. The text is the warning.
struct TypeMismatch : std::runtime_error {
  using runtime_error::runtime_error;
};

// A client of any Table service, for one thread at a time. It backs off and tries again when the
// service is busy or the connection breaks, but not when the very first connection fails. Every
// call throws ServiceError or TransportError.
class TableClient {
 public:
  explicit TableClient(Endpoint endpoint, Patience patience = {})
      : TableClient(std::move(endpoint), patience, false) {}

  // A client with a connection of its own, which knows whether the service has been reached.
  TableClient sibling() const { return {endpoint_, patience_, has_connected_}; }

  const Endpoint& endpoint() const { return endpoint_; }

  // One signed request, whose reply is a 2xx. `path_and_query` is escaped, and starts with the
  // slash behind the account. A POST that may have been carried out is not sent again.
  HttpReply call(std::string_view method, std::string_view path_and_query,
                 std::string_view body = {}, std::string_view content_type = "application/json");

  // A POST that is sent again even if it may have been carried out.
  HttpReply post_until_answered(std::string_view path_and_query, std::string_view body);

  std::vector<std::string> tables();

  // Does nothing if the table exists. While one of that name is being deleted, it says so and
  // waits.
  void create_table(std::string_view table);

  // Follows continuation tokens, and hands over the JSON of each entity. Throws TypeMismatch in
  // place of a page that comes with that warning.
  void query(const TableQuery& query, const std::function<void(std::string_view)>& on_entity);

  // Inserts or upserts entities of one partition, all or none. See batch_bytes for how many fit.
  void write_batch(std::string_view table, Write::Kind kind, std::span<const Entity> entities);

  // Whether an attempt of the latest request went unanswered, and so may have been carried out.
  bool is_in_doubt() const { return in_doubt_; }

 private:
  TableClient(Endpoint endpoint, Patience patience, bool has_connected);

  HttpReply send(std::string_view method, std::string_view path_and_query, std::string_view body,
                 std::string_view content_type);
  HttpReply with_retries(bool may_repeat, const std::function<HttpReply()>& attempt);

  Endpoint endpoint_;
  Patience patience_;
  HttpClient http_;
  bool has_connected_;
  bool in_doubt_ = false;
};

// At least what the entity adds to the body of a batch, which limits::body_bytes_max bounds.
std::size_t batch_bytes(const Endpoint& endpoint, const Entity& entity);

}  // namespace lazulite
