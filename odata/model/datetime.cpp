#include "odata/model/datetime.h"

#include <fmt/format.h>

#include <array>

#include "odata/model/digits.h"
#include "odata/model/text.h"

namespace lazulite {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 7> day_names{"Sun", "Mon", "Tue", "Wed",
                                                    "Thu", "Fri", "Sat"};
constexpr std::array<std::string_view, 12> month_names{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                       "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

// Reads fixed-width fields; one failure spoils the whole reading.
class FieldReader {
 public:
  explicit FieldReader(std::string_view text) : rest_(text) {}

  bool skip(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  void expect(char c) { valid_ &= skip(c); }

  int number(int digits, int max) {
    int value = 0;
    for (; digits > 0 && at_digit(); --digits) value = value * 10 + take_digit();
    valid_ &= digits == 0 && value <= max;
    return value;
  }

  Ticks hours_and_minutes(int hours_max) {
    const chrono::hours hours{number(2, hours_max)};
    expect(':');
    return hours + chrono::minutes{number(2, 59)};
  }

  Ticks time_of_day() {
    Ticks time = hours_and_minutes(23);
    if (!skip(':')) return time;
    time += chrono::seconds{number(2, 59)};
    if (!skip('.')) return time;
    valid_ &= at_digit();
    for (int weight = 1'000'000; at_digit(); weight /= 10) time += Ticks{take_digit() * weight};
    return time;
  }

  bool read_everything() const { return valid_ && rest_.empty(); }

 private:
  bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }

  int take_digit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool valid_ = true;
};

std::optional<DateTime> combine(int year, int month, int day, Ticks time) {
  const auto date = chrono::year{year} / month / day;
  if (!date.ok()) return std::nullopt;
  const DateTime result = chrono::sys_days{date} + time;
  if (result < chrono::sys_days{chrono::year{1} / 1 / 1} ||
      result >= chrono::sys_days{chrono::year{10000} / 1 / 1}) {
    return std::nullopt;
  }
  return result;
}

}  // namespace

DateTime now() { return chrono::time_point_cast<Ticks>(chrono::system_clock::now()); }

std::optional<DateTime> parse_datetime(std::string_view text) {
  FieldReader reader(text);
  const int year = reader.number(4, 9999);
  reader.expect('-');
  const int month = reader.number(2, 12);
  reader.expect('-');
  const int day = reader.number(2, 31);
  Ticks time{};
  if (reader.skip('T')) {
    time = reader.time_of_day();
    if (reader.skip('+')) {
      time -= reader.hours_and_minutes(14);
    } else if (reader.skip('-')) {
      time += reader.hours_and_minutes(14);
    } else {
      reader.skip('Z');
    }
  }
  return reader.read_everything() ? combine(year, month, day, time) : std::nullopt;
}

char* write_datetime(char* out, DateTime time, Fraction fraction) {
  const auto midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date{midnight};
  const auto year = static_cast<unsigned>(static_cast<int>(date.year()));
  const auto since_midnight = static_cast<std::uint64_t>((time - midnight).count());
  const auto seconds = static_cast<unsigned>(since_midnight / Ticks::period::den);
  const auto ticks = static_cast<unsigned>(since_midnight % Ticks::period::den);

  // From 00aabbcc to aa0bb0cc, which leaves room for the punctuation.
  const auto spread = [](std::uint64_t digits) {
    return (digits >> 16 & 0xFFFF) | (digits >> 32 & 0xFFFF) << 24 | digits >> 48 << 48;
  };
  const auto day = eight_digits(year * 10'000 + static_cast<unsigned>(date.month()) * 100 +
                                static_cast<unsigned>(date.day()));
  const auto clock = eight_digits(seconds / 3600 * 10'000 + seconds / 60 % 60 * 100 + seconds % 60);
  const auto behind_point = eight_digits(ticks);
  write_digits(out, day);
  write_digits(out + 2, spread(day));
  write_digits(out + 11, spread(clock));
  write_digits(out + 19, behind_point);
  out[4] = out[7] = '-';
  out[10] = 'T';
  out[13] = out[16] = ':';
  out[19] = '.';

  char* end = out + 27 - (fraction == Fraction::trimmed ? trailing_zeros(behind_point) : 0);
  *end++ = 'Z';
  return end;
}

std::string format_datetime(DateTime time, Fraction fraction) {
  std::array<char, datetime_chars_max> text{};
  return {text.data(), write_datetime(text.data(), time, fraction)};
}

std::optional<DateTime> parse_http_date(std::string_view text) {
  take_until(text, ' ');
  const auto day = parse_number<std::uint8_t>(take_until(text, ' '));
  const auto month = std::ranges::find(month_names, take_until(text, ' ')) - month_names.begin();
  const auto year = parse_number<std::int16_t>(take_until(text, ' '));
  FieldReader reader(take_until(text, ' '));
  const Ticks time = reader.time_of_day();
  if (!day || !year || *year < 1 || *year > 9999 || !reader.read_everything() ||
      (text != "GMT" && text != "UTC" && text != "+0000")) {
    return std::nullopt;
  }
  return combine(*year, static_cast<int>(month) + 1, *day, time);
}

std::string format_http_date(DateTime time) {
  const auto midnight = chrono::floor<chrono::days>(time);
  const auto month = static_cast<unsigned>(chrono::year_month_day{midnight}.month());
  const auto iso = format_datetime(time);
  return fmt::format("{}, {} {} {} {} GMT", day_names[chrono::weekday{midnight}.c_encoding()],
                     iso.substr(8, 2), month_names[month - 1], iso.substr(0, 4), iso.substr(11, 8));
}

}  // namespace lazulite
