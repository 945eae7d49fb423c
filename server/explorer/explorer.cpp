#include "server/explorer/explorer.h"

#include "server/explorer/page_files.h"

namespace lazulite {
namespace {

constexpr std::string_view content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

std::string_view content_type(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

Response page_file(const Request& request, std::string_view name) {
  if (request.method != "GET" && request.method != "HEAD")
    throw ApiError(errors::method_not_allowed, "the explorer's files take GET");
  const auto files = page_files();
  const auto file = std::ranges::find(files, name.empty() ? "index.html" : name, &PageFile::name);
  if (file == files.end())
    throw ApiError(errors::resource_not_found, "the explorer has no such file");
  Response response;
  response.set_body(content_type(file->name), std::string(file->content));
  response.add_header("Content-Security-Policy", content_security_policy);
  response.add_header("Referrer-Policy", "same-origin");
  return response;
}

}  // namespace

std::optional<Response> serve_explorer(const Request& request, std::string_view path) {
  if (path.starts_with(explorer_path)) return page_file(request, path.substr(explorer_path.size()));
  const bool is_browser_at_root =
      request.target == "/" && contains(request.headers.get("Accept"), "text/html");
  if (!is_browser_at_root && path != explorer_path.substr(0, explorer_path.size() - 1))
    return std::nullopt;
  Response response{302};
  response.add_header("Location", explorer_path);
  return response;
}

}  // namespace lazulite
