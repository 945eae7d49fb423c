#include "odata/model/json_text.h"

#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <cstdint>

namespace lazulite {
namespace {

namespace utf = boost::nowide::utf;

// Whether any of the word's bytes is a control character, a quote, a backslash or beyond ASCII.
template <typename Word>
bool needs_escape(Word word) {
  constexpr Word ones = static_cast<Word>(~Word{0}) / 255;
  const Word flags = word | static_cast<Word>(word - ones * ' ') |
                     static_cast<Word>((word ^ (ones * '"')) - ones) |
                     static_cast<Word>((word ^ (ones * '\\')) - ones);
  return (flags & (ones * 0x80)) != 0;
}

template <typename Word>
bool copy_if_plain(char* out, const char* in) {
  Word word;
  std::memcpy(&word, in, sizeof word);
  std::memcpy(out, &word, sizeof word);
  return !needs_escape(word);
}

// Covers `text` with words, the last of which may overlap the one before.
template <typename Word>
bool copy_all_if_plain(char* out, std::string_view text) {
  const std::size_t last = text.size() - sizeof(Word);
  for (std::size_t at = 0; at < last; at += sizeof(Word)) {
    if (!copy_if_plain<Word>(out + at, text.data() + at)) return false;
  }
  return copy_if_plain<Word>(out + last, text.data() + last);
}

char* write_unit(char* out, unsigned unit) {
  static constexpr auto hex_pairs = [] {
    constexpr std::string_view digits = "0123456789abcdef";
    std::array<std::array<char, 2>, 256> pairs{};
    for (std::size_t byte = 0; byte < pairs.size(); ++byte)
      pairs[byte] = {digits[byte >> 4], digits[byte & 15]};
    return pairs;
  }();
  out = write_raw(write_raw(out, "\\u"), {hex_pairs[unit >> 8].data(), 2});
  return write_raw(out, {hex_pairs[unit & 255].data(), 2});
}

char* write_ascii_escape(char* out, char character) {
  const auto at = json_escaped_characters.find(character);
  if (at == std::string_view::npos) return write_unit(out, static_cast<unsigned>(character));
  return write_raw(write_raw(out, "\\"), {&json_escape_letters[at], 1});
}

// Writes a run of characters of two or three bytes, which are the letters of every living script
// and halves of surrogate pairs. The general decoder takes several times as long over them.
char* write_short_sequences(char* out, const char*& in, const char* end) {
  const auto byte = [&](int at) { return unsigned{static_cast<std::uint8_t>(in[at])}; };
  while (end - in >= 2 && (byte(1) & 0xC0) == 0x80) {
    const unsigned first_two = (byte(0) & 0x1F) << 6 | (byte(1) & 0x3F);
    if ((byte(0) & 0xF0) == 0xE0 && first_two >= 0x20 && end - in >= 3 &&
        (byte(2) & 0xC0) == 0x80) {
      out = write_unit(out, first_two << 6 | (byte(2) & 0x3F));
      in += 3;
    } else if ((byte(0) & 0xE0) == 0xC0 && first_two >= 0x80) {
      out = write_unit(out, first_two);
      in += 2;
    } else {
      break;
    }
  }
  return out;
}

char* write_any_character(char* out, utf::code_point character) {
  std::array<char16_t, 2> units{};
  utf::utf_traits<char16_t>::encode(utf::is_valid_codepoint(character) ? character : 0xFFFD,
                                    units.data());
  out = write_unit(out, units[0]);
  return units[1] == 0 ? out : write_unit(out, units[1]);
}

// Kept apart, so that plain text does not pay for saving its registers.
[[gnu::noinline, gnu::flatten]] char* write_with_escapes(char* out, std::string_view text) {
  const char* const end = text.data() + text.size();
  for (const char* in = text.data(); in != end;) {
    if (static_cast<std::uint8_t>(*in) >= 0x80) {
      const char* const start = in;
      out = write_short_sequences(out, in, end);
      if (in == start) out = write_any_character(out, utf::utf_traits<char>::decode(in, end));
    } else if (end - in >= 8 && copy_if_plain<std::uint64_t>(out, in)) {
      in += 8;
      out += 8;
    } else if (copy_if_plain<std::uint8_t>(out, in)) {
      ++in;
      ++out;
    } else {
      out = write_ascii_escape(out, *in++);
    }
  }
  return out;
}

}  // namespace

[[gnu::flatten]] char* write_json_escaped(char* out, std::string_view text) {
  const bool plain = text.size() >= 8   ? copy_all_if_plain<std::uint64_t>(out, text)
                     : text.size() >= 4 ? copy_all_if_plain<std::uint32_t>(out, text)
                     : text.size() >= 2 ? copy_all_if_plain<std::uint16_t>(out, text)
                                        : false;
  return plain ? out + text.size() : write_with_escapes(out, text);
}

std::string json_string(std::string_view text) {
  std::string json(text.size() * json_escape_growth + 2, '"');
  char* end = write_raw(write_json_escaped(json.data() + 1, text), "\"");
  json.resize(end - json.data());
  return json;
}

}  // namespace lazulite
