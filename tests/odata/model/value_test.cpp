#include "odata/model/value.h"

#include <fmt/format.h>

#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <ctime>
#include <iterator>
#include <regex>

#include "odata/model/datetime.h"
#include "odata/model/encoding.h"
#include "odata/model/json_text.h"
#include "odata/model/text.h"
#include "tests/support/catch.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"

namespace lazulite::test {
namespace {

std::string respelled(EdmType type, std::string_view text) {
  const auto bytes = parse_value(type, text);
  return bytes ? format_value({type, *bytes}) : "refused";
}

std::string slowly_escaped(std::string_view text) {
  constexpr std::u16string_view special = u"\"\\\b\f\n\r\t";
  std::string json = "\"";
  for (const char16_t unit : utf16(text)) {
    if (const auto at = special.find(unit); at != std::u16string_view::npos) {
      json += {'\\', "\"\\bfnrt"[at]};
    } else if (unit < 0x20 || unit > 0x7F) {
      json += fmt::format("\\u{:04x}", static_cast<unsigned>(unit));
    } else {
      json += static_cast<char>(unit);
    }
  }
  return json + '"';
}

}  // namespace

TEST_CASE("values are read in each spelling that Azure takes, and written in its own") {
  using enum EdmType;
  struct Row {
    EdmType type;
    const char* in;
    const char* out;
  };
  const std::initializer_list<Row> rows{
      {boolean, "False", "false"},
      {boolean, "TRUE", "true"},
      {boolean, "1", "refused"},
      {int32, "-2147483648", "-2147483648"},
      {int32, "+7", "7"},
      {int32, "+-7", "refused"},
      {int32, "2147483648", "refused"},
      {int32, "1.0", "refused"},
      {int32, "", "refused"},
      {int64, "-9223372036854775808", "-9223372036854775808"},
      {int64, "9223372036854775807", "9223372036854775807"},
      {int64, "9223372036854775808", "refused"},
      {float64, "10", "10.0"},
      {float64, "-0.0", "0.0"},
      {float64, "0.0001", "0.0001"},
      {float64, "0.00001", "1E-05"},
      {float64, "1e15", "1E+15"},
      {float64, "123456789012345.12", "123456789012345.12"},
      {float64, "4.94065645841247E-324", "4.94065645841247E-324"},
      {float64, "123456789012345.375", "123456789012345.38"},
      {float64, "1.7976931348623157E+308", "1.7976931348623157E+308"},
      {float64, "NaN", "NaN"},
      {float64, "Infinity", "Infinity"},
      {float64, "-Infinity", "-Infinity"},
      {float64, "13e7705", "refused"},
      {float64, "nan", "refused"},
      {datetime, "2011-10-11", "2011-10-11T00:00:00Z"},
      {datetime, "2012-11-10T03:04", "2012-11-10T03:04:00Z"},
      {datetime, "2012-11-10T03:04:05.2000000Z", "2012-11-10T03:04:05.2Z"},
      {datetime, "2012-11-10T03:04:00.0000010Z", "2012-11-10T03:04:00.000001Z"},
      {datetime, "2012-11-10T03:04:05.123456789Z", "2012-11-10T03:04:05.1234567Z"},
      {datetime, "2012-01-01T00:30:00+01:00", "2011-12-31T23:30:00Z"},
      {datetime, "2012-02-28T23:00:00-01:30", "2012-02-29T00:30:00Z"},
      {datetime, "9999-12-31T23:59:59.9999999Z", "9999-12-31T23:59:59.9999999Z"},
      {datetime, "9999-12-31T23:59:59-01:00", "refused"},
      {datetime, "2012-11-10T03:04:05+0100", "refused"},
      {datetime, "2012-11-10T24:00:00Z", "refused"},
      {datetime, "2012-11-10T03:04:05.Z", "refused"},
      {datetime, "2013-02-29", "refused"},
      {guid, "DEBC44D5-04A9-42EA-AB2F-4E2CB49FF833", "debc44d5-04a9-42ea-ab2f-4e2cb49ff833"},
      {guid, "debc44d504a942eaab2f4e2cb49ff833", "debc44d5-04a9-42ea-ab2f-4e2cb49ff833"},
      {guid, "{debc44d5-04a9-42ea-ab2f-4e2cb49ff833}", "debc44d5-04a9-42ea-ab2f-4e2cb49ff833"},
      {guid, "debc44d5-04a9-42ea-ab2f-4e2cb49ff8--", "refused"},
      {binary, "", ""},
      {binary, "AQI=", "AQI="},
      {binary, "AQID\nBAUG\r\nBw==\n", "AQIDBAUGBw=="},
      {binary, "AQID\nAQID\n\n\n", "AQIDAQID"},
      {binary, "AQI", "refused"},
      {binary, "A=I=", "refused"},
      {binary, "AQ!=", "refused"}};
  for (const auto& row : rows) {
    CAPTURE(row.in);
    CHECK(respelled(row.type, row.in) == row.out);
  }
}

TEST_CASE("integers of every length agree with the standard library") {
  const auto check = [](std::int64_t number) {
    const auto narrow = static_cast<std::int32_t>(number);
    return format_value({EdmType::int64, bytes_of(number)}) == std::to_string(number) &&
           format_value({EdmType::int32, bytes_of(narrow)}) == std::to_string(narrow);
  };
  for (std::uint64_t power = 1; power <= 1'000'000'000'000'000'000; power *= 10) {
    const auto round = static_cast<std::int64_t>(power);
    for (const std::int64_t number : {round - 1, round, round + 1, -round}) CHECK(check(number));
  }
  CHECK(holds([&] {
    for (int shift = 0; shift < 64; ++shift) {
      const auto number = static_cast<std::int64_t>(draw_bits()) >> shift;
      expect(check(number), std::to_string(number));
    }
  }));
}

TEST_CASE("dates agree with the C library, and lose no tick") {
  CHECK(holds([] {
    constexpr std::int64_t year_1601 = -11'644'473'600;
    constexpr std::int64_t year_10000 = 253'402'300'800;
    const std::time_t seconds = year_1601 + static_cast<std::int64_t>(draw(year_10000 - year_1601));
    const auto ticks = draw(10'000'000);
    std::tm fields{};
    gmtime_r(&seconds, &fields);
    const auto printed = [&](const char* format) {
      std::array<char, 40> text{};
      return std::string(text.data(), std::strftime(text.data(), text.size(), format, &fields));
    };

    const DateTime whole{std::chrono::seconds(seconds)};
    const DateTime time = whole + Ticks(ticks);
    const auto iso = fmt::format("{}.{:07}Z", printed("%Y-%m-%dT%H:%M:%S"), ticks);
    expect(format_datetime(time, Fraction::seven_digits) == iso, iso);
    expect(parse_datetime(format_datetime(time)) == time, iso);
    expect(format_http_date(time) == printed("%a, %d %b %Y %H:%M:%S GMT"), iso);
    expect(parse_http_date(format_http_date(time)) == whole, iso);
  }));
}

TEST_CASE("JSON strings are escaped as Azure does, wherever the special character stands") {
  CHECK(holds([] {
    for (int left = 20; left > 0; --left) {
      std::string text;
      for (std::size_t runs = draw(4); runs > 0; --runs) {
        text += std::string(draw(20), 'x');
        text += draw(2) == 0 ? draw_text(1) : std::string(1, static_cast<char>(draw(128)));
      }
      const auto json = json_string(text);
      expect(json == slowly_escaped(text), json);
      const Entity entity = entity_with("\"a\":" + json);
      expect(entity.view().properties[0].value.bytes == text, json + " reads back");
    }
  }));
}

TEST_CASE("every UTF-16 unit is escaped as itself, and broken UTF-8 as U+FFFD") {
  for (unsigned unit = 0x80; unit <= 0xFFFF; ++unit) {
    std::string text;
    boost::nowide::utf::utf_traits<char>::encode(unit, std::back_inserter(text));
    if (json_string(text + text) != fmt::format(R"("\u{0:04x}\u{0:04x}")", unit)) FAIL(unit);
  }
  // How many stand for one broken character is up to the decoder.
  const std::regex replaced(R"re("\\u00e9(\\ufffd)+")re");
  for (const std::string broken : {"\x80", "\xC1\xBF", "\xC3", "\xE4", "\xE4\xB8", "\xE0\x9F\xBF",
                                   "\xF0\x9F\x98", "\xF4\x90\x80\x80", "\xFF"}) {
    CHECK(std::regex_match(json_string("\xC3\xA9" + broken), replaced));
  }
}

TEST_CASE("text is measured and ordered in UTF-16 units") {
  CHECK(holds([] {
    for (int left = 20; left > 0; --left) {
      const auto shared = std::string(draw(12), 'x') + draw_text(2);
      const auto a = shared + draw_text(2);
      const auto b = shared + draw_text(2);
      expect(utf16_units(a) == utf16(a).size(), a);
      expect((compare_utf16(a, b) <=> 0) == (utf16(a) <=> utf16(b)),
             fmt::format("{} against {}", a, b));
    }
  }));
}

TEST_CASE("any bytes survive base64 and percent-encoding") {
  CHECK(holds([] {
    std::string bytes(draw(20), '\0');
    for (char& byte : bytes) byte = static_cast<char>(draw(256));
    expect(base64_decode(base64_encode(bytes)) == bytes, "base64");
    expect(percent_decode(percent_encode(bytes), true) == bytes, "percent-encoding");
  }));
}

}  // namespace lazulite::test
