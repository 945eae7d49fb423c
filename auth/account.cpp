#include "auth/account.h"

#include <fmt/format.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "odata/model/encoding.h"
#include "odata/model/text.h"
#include "odata/wire/headers.h"

namespace lazulite {
namespace {

constexpr std::size_t account_name_max = 63;

using MacContext = std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)>;

MacContext make_hmac_sha256() {
  const std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> mac(
      EVP_MAC_fetch(nullptr, "HMAC", nullptr), EVP_MAC_free);
  MacContext context(mac ? EVP_MAC_CTX_new(mac.get()) : nullptr, EVP_MAC_CTX_free);
  std::string digest = "SHA256";
  const std::array parameters{
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
      OSSL_PARAM_construct_end()};
  if (!context || EVP_MAC_CTX_set_params(context.get(), parameters.data()) != 1) {
    throw std::runtime_error("OpenSSL has no HMAC-SHA256");
  }
  return context;
}

}  // namespace

SigningKey::SigningKey(std::string_view base64)
    : bytes_(base64_decode(base64).value_or("")),
      is_published_(bytes_ == base64_decode(development_account_key)) {
  if (bytes_.empty()) throw std::invalid_argument("an account key must be base64");
}

std::string SigningKey::sign(std::string_view text) const {
  // Looking up the algorithm costs several times what a signature does.
  thread_local const MacContext context = make_hmac_sha256();
  // Setting the key is half of the rest, and the context keeps the last.
  thread_local std::string last_key;
  const bool is_new = last_key != bytes_;
  if (is_new) last_key.clear();
  std::array<unsigned char, 32> digest{};
  if (EVP_MAC_init(context.get(), is_new ? as_bytes(bytes_) : nullptr, is_new ? bytes_.size() : 0,
                   nullptr) != 1 ||
      EVP_MAC_update(context.get(), as_bytes(text), text.size()) != 1 ||
      EVP_MAC_final(context.get(), digest.data(), nullptr, digest.size()) != 1) {
    throw std::runtime_error("OpenSSL could not compute an HMAC");
  }
  if (is_new) last_key = bytes_;
  return base64_encode({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

std::string SigningKey::base64() const { return base64_encode(bytes_); }

std::optional<std::size_t> Account::find_signer(std::string_view text,
                                                std::string_view signature) const {
  const auto signer = std::ranges::find_if(keys, [&](const SigningKey& key) {
    const auto expected = key.sign(text);
    return expected.size() == signature.size() &&
           CRYPTO_memcmp(expected.data(), signature.data(), expected.size()) == 0;
  });
  if (signer == keys.end()) return std::nullopt;
  return signer - keys.begin();
}

bool Account::is_development() const {
  return name == development_account_name && keys.front().base64() == development_account_key;
}

bool Account::has_published_key() const {
  return std::ranges::any_of(keys, &SigningKey::is_published);
}

Account development_account() {
  return {std::string(development_account_name), {SigningKey(development_account_key)}};
}

Account parse_account(std::string_view text) {
  const auto fields = split_list(text, ':');
  if (fields.size() < 2 || fields.size() > 3) {
    throw std::invalid_argument("an account is NAME:KEY or NAME:KEY:KEY2");
  }
  const auto name = fields.front();
  // Azure's rule is stricter, but Azurite's users have such names.
  if (name.size() > account_name_max || !is_alphanumeric(name.front()) ||
      name.ends_with(secondary_suffix) || !std::ranges::all_of(name, [](char c) {
        return is_alphanumeric(c) || c == '-' || c == '_';
      })) {
    throw std::invalid_argument(
        fmt::format("an account name has up to {} letters, digits, - and _, and does not end in "
                    "-secondary",
                    account_name_max));
  }
  Account account{std::string(name)};
  for (std::size_t index = 1; index < fields.size(); ++index)
    account.keys.emplace_back(fields[index]);
  return account;
}

std::string key_connection_string(std::string_view endpoint, std::string_view account,
                                  std::string_view key) {
  const auto scheme = endpoint.substr(0, endpoint.find(':'));
  auto authority = endpoint.substr(scheme.size() + 3);
  const auto host = without_port(take_until(authority, '/'));
  return fmt::format(
      "DefaultEndpointsProtocol={0};AccountName={1};AccountKey={2};TableEndpoint={3};"
      "BlobEndpoint={0}://{4}:10000/{1};QueueEndpoint={0}://{4}:10001/{1};"
      "FileEndpoint={0}://{4}:10003/{1};",
      scheme, account, key, endpoint, host);
}

}  // namespace lazulite
