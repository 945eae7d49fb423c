#include "odata/model/surrogates.h"

#include <boost/nowide/utf/utf.hpp>
#include <iterator>

#include "odata/model/encoding.h"
#include "odata/model/json_text.h"
#include "odata/model/text.h"

namespace lazulite {
namespace {

namespace utf = boost::nowide::utf;
using Utf16 = utf::utf_traits<char16_t>;

// The unit of the \uXXXX that `text` starts with.
std::optional<char16_t> leading_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  const auto bytes = hex_decode(text.substr(2, 4));
  if (!bytes) return std::nullopt;
  return static_cast<char16_t>(static_cast<unsigned char>(bytes->front()) << 8 |
                               static_cast<unsigned char>(bytes->back()));
}

std::optional<utf::code_point> take_escape(std::string_view& text) {
  if (const auto unit = leading_unit(text)) {
    text.remove_prefix(6);
    const char16_t next = leading_unit(text).value_or(0);
    if (!Utf16::is_first_surrogate(*unit) || !Utf16::is_second_surrogate(next)) return *unit;
    text.remove_prefix(6);
    return Utf16::combine_surrogate(*unit, next);
  }
  if (text.size() < 2) return std::nullopt;
  const char letter = text[1];
  text.remove_prefix(2);
  if (letter == '/') return letter;
  const auto at = json_escape_letters.find(letter);
  if (at == std::string_view::npos) return std::nullopt;
  return json_escaped_characters[at];
}

constexpr std::size_t surrogate_bytes = 3;

bool starts_with_surrogate(std::string_view text) {
  return text.size() >= surrogate_bytes && text[0] == '\xED' && (text[1] & 0xE0) == 0xA0 &&
         (text[2] & 0xC0) == 0x80;
}

}  // namespace

bool is_utf8_with_surrogates(std::string_view text) {
  std::size_t start = 0;
  for (auto at = text.find('\xED'); at != std::string_view::npos; at = text.find('\xED', at + 1)) {
    if (!starts_with_surrogate(text.substr(at))) continue;
    if (!is_utf8(text.substr(start, at - start))) return false;
    start = at + surrogate_bytes;
  }
  return is_utf8(text.substr(start));
}

std::optional<std::string> unescape_with_surrogates(std::string_view token) {
  std::string content;
  for (auto rest = token.substr(1); !rest.empty();) {
    if (rest.front() == '"') return content;
    if (rest.front() != '\\') {
      content += rest.front();
      rest.remove_prefix(1);
    } else if (const auto character = take_escape(rest)) {
      utf::utf_traits<char>::encode(*character, std::back_inserter(content));
    } else {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace lazulite
