#pragma once

#include <future>
#include <map>
#include <string>

#include "server/router.h"

namespace lazulite::test {

struct Reply : Response {
  std::string header(std::string_view name) const {
    std::string_view lines = headers;
    return std::string(take_headers(lines).get(name));
  }

  // "204", or "404 ResourceNotFound".
  std::string outcome() const {
    return std::string(trim(std::to_string(status) + ' ' + header("x-ms-error-code")));
  }
};

// The Table service without a socket or credentials. It starts with an empty table, `tab`.
class LocalService {
 public:
  using HeaderMap = std::map<std::string, std::string>;

  LocalService() { call("POST", "/Tables", R"({"TableName":"tab"})"); }

  // `path` is under the account. Replies have no metadata unless `headers` ask for it.
  Reply call(std::string_view method, const std::string& path, const std::string& body = {},
             HeaderMap headers = {}) {
    headers.emplace("Host", "h");
    headers.emplace("Accept", "application/json;odata=nometadata");
    const auto target = "/devstoreaccount1" + path;
    Request request{.method = method, .target = target, .body = body};
    for (const auto& [name, value] : headers) request.headers.add(name, value);

    const auto reply = std::make_shared<std::promise<Response>>();
    auto future = reply->get_future();
    router_.handle(request, [reply](Response response) { reply->set_value(std::move(response)); });
    return {future.get()};
  }

 private:
  Store store_{std::nullopt};
  Router router_{store_,
                 {.addressing = {{development_account()}}, .auth = {.allow_anonymous = true}}};
};

}  // namespace lazulite::test
