#include "server/transport/http_client.h"

#include <fmt/format.h>
#include <poll.h>

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <optional>

namespace lazulite {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using boost::system::system_error;
using Tcp = asio::ip::tcp;

// A page is up to 1,000 entities of 1 MiB, each larger as JSON.
constexpr std::uint64_t reply_bytes_max = 3ULL << 30;
constexpr std::uint32_t reply_header_bytes_max = 256 << 10;
constexpr std::size_t read_buffer_bytes = 64 << 10;

asio::ssl::context& trust() {
  static asio::ssl::context context = [] {
    asio::ssl::context made(asio::ssl::context::tls_client);
    made.set_default_verify_paths();
    made.set_verify_mode(asio::ssl::verify_peer);
    return made;
  }();
  return context;
}

}  // namespace

class HttpClient::Connection {
 public:
  Connection(const Origin& origin, std::chrono::milliseconds timeout) : timeout_(timeout) {
    const auto addresses = Tcp::resolver(io_).resolve(origin.host, origin.port);
    await([&](auto done) { asio::async_connect(socket_, addresses, done); });
    socket_.set_option(Tcp::no_delay(true));
    buffer_.reserve(read_buffer_bytes);
    if (origin.tls) start_tls(origin);
  }

  // An idle connection has nothing to read, unless the server has closed it.
  bool is_stale() {
    pollfd idle{socket_.native_handle(), POLLIN, 0};
    return !keep_alive_ || poll(&idle, 1, 0) != 0;
  }

  HttpReply exchange(std::string_view head, std::string_view body) {
    return tls_ ? exchange_on(*tls_, head, body) : exchange_on(socket_, head, body);
  }

 private:
  // Only asynchronous operations can be given a deadline.
  template <typename Start>
  void await(Start start) {
    std::optional<error_code> result;
    start([&](error_code error, auto&&...) { result = error; });
    io_.restart();
    io_.run_for(timeout_);
    if (!result) {
      socket_.close();
      io_.run();
      result = asio::error::timed_out;
    }
    if (*result) throw system_error(*result);
  }

  void start_tls(const Origin& origin) {
    auto& tls = tls_.emplace(socket_, trust());
    if (!origin.checks_certificate) tls.set_verify_mode(asio::ssl::verify_none);
    SSL* ssl = tls.native_handle();
    X509_VERIFY_PARAM* expected = SSL_get0_param(ssl);
    if (X509_VERIFY_PARAM_set1_ip_asc(expected, origin.host.c_str()) != 1 &&
        (X509_VERIFY_PARAM_set1_host(expected, origin.host.data(), origin.host.size()) != 1 ||
         SSL_set_tlsext_host_name(ssl, origin.host.c_str()) != 1)) {
      throw system_error(asio::error::invalid_argument);
    }
    try {
      await([&](auto done) { tls.async_handshake(asio::ssl::stream_base::client, done); });
    } catch (const system_error&) {
      const long verdict = SSL_get_verify_result(ssl);
      if (verdict == X509_V_OK) throw;
      throw TransportError(
          TransportError::Kind::untrusted,
          fmt::format("the certificate of {} is not trusted: {} (SSL_CERT_FILE can name a PEM "
                      "file of certificates to trust)",
                      origin.url(), X509_verify_cert_error_string(verdict)));
    }
  }

  template <typename Stream>
  HttpReply exchange_on(Stream& stream, std::string_view head, std::string_view body) {
    const std::array<asio::const_buffer, 2> request{asio::buffer(head), asio::buffer(body)};
    await([&](auto done) { asio::async_write(stream, request, done); });

    http::response_parser<http::string_body> parser;
    parser.header_limit(reply_header_bytes_max);
    parser.body_limit(reply_bytes_max);
    await([&](auto done) { http::async_read(stream, buffer_, parser, done); });

    auto& message = parser.get();
    keep_alive_ = message.keep_alive();
    HttpReply reply{static_cast<int>(message.result_int()), {}, std::move(message.body())};
    for (const auto& field : message) {
      reply.headers.emplace_back(field.name_string(), field.value());
    }
    return reply;
  }

  std::chrono::milliseconds timeout_;
  asio::io_context io_{1};
  Tcp::socket socket_{io_};
  std::optional<asio::ssl::stream<Tcp::socket&>> tls_;
  boost::beast::flat_buffer buffer_;
  bool keep_alive_ = true;
};

std::string Origin::authority() const {
  const std::string name = contains(host, ":") ? "[" + host + "]" : host;
  return port == (tls ? "443" : "80") ? name : name + ":" + port;
}

std::string_view HttpReply::header(std::string_view name) const {
  for (const auto& [field, value] : headers) {
    if (equals_ignoring_case(field, name)) return value;
  }
  return {};
}

HttpClient::HttpClient(Origin origin, std::chrono::milliseconds timeout)
    : origin_(std::move(origin)), timeout_(timeout) {}

HttpClient::~HttpClient() = default;

HttpReply HttpClient::send(std::string_view method, std::string_view target, const Headers& headers,
                           std::string_view body) {
  std::string head = fmt::format("{} {} HTTP/1.1\r\n", method, target);
  append_header(head, "Host", origin_.authority());
  for (const auto& [name, value] : headers) append_header(head, name, value);
  if (method != "GET") append_header(head, "Content-Length", std::to_string(body.size()));
  head += "\r\n";

  if (connection_ && connection_->is_stale()) connection_.reset();
  try {
    if (!connection_) connection_ = std::make_unique<Connection>(origin_, timeout_);
    return connection_->exchange(head, body);
  } catch (const system_error& error) {
    const bool was_connected = std::exchange(connection_, nullptr) != nullptr;
    throw TransportError(
        was_connected ? TransportError::Kind::interrupted : TransportError::Kind::unreachable,
        fmt::format("{} {}: {}", was_connected ? "no reply from" : "cannot connect to",
                    origin_.url(), error.code().message()));
  }
}

}  // namespace lazulite
