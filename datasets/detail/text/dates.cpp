#include <vespid/datasets/detail/text/dates.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <span>
#include <utility>

#include <vespid/datasets/detail/text/fields.hpp>

namespace vespid::detail {
namespace {

namespace chrono = std::chrono;

constexpr auto month_names =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto weekday_names = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

// Reads the parts of a date from left to right. After one mismatch it is never complete.
class date_scanner {
 public:
  explicit date_scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool complete() const { return valid_ && rest_.empty(); }
  [[nodiscard]] std::size_t digits_ahead() const {
    return static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_digit) - rest_.begin());
  }
  void require(bool holds) { valid_ = valid_ && holds; }

  bool skip(std::string_view word) {
    const bool found = is_word(rest_.substr(0, word.size()), word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  /// Returns the mark, or 0 if none of them is next.
  char skip_one_of(std::string_view marks) {
    if (rest_.empty() || std::ranges::find(marks, rest_.front()) == marks.end()) return 0;
    return std::exchange(rest_, rest_.substr(1)).front();
  }

  int number(std::size_t least_digits, std::size_t most_digits) {
    int value = 0;
    std::size_t count = 0;
    for (; count < std::min(most_digits, rest_.size()) && is_digit(rest_[count]); ++count) {
      value = (10 * value) + (rest_[count] - '0');
    }
    require(count >= least_digits);
    rest_.remove_prefix(count);
    return value;
  }

  /// The digits after a decimal mark, as nanoseconds.
  int fraction() {
    const std::size_t digits = digits_ahead();
    int value = number(1, 9);
    for (std::size_t place = digits; place < 9; ++place) value *= 10;
    rest_.remove_prefix(digits_ahead());
    return value;
  }

  /// The place from 1 of the name whose first three letters or more are next, or else 0.
  int name(std::span<const std::string_view> names) {
    const auto* end = std::ranges::find_if_not(rest_, is_letter);
    const std::string_view word(rest_.begin(), end);
    for (std::size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
      if (!is_word(word, names[i].substr(0, word.size()))) continue;
      rest_.remove_prefix(word.size());
      skip(".");
      return static_cast<int>(i + 1);
    }
    return 0;
  }

 private:
  std::string_view rest_;
  bool valid_ = true;
};

std::int64_t day_of(date_scanner& in, int year, int month, int day) {
  const chrono::year_month_day date = chrono::year(year) / month / day;
  in.require(date.ok());
  return chrono::sys_days(date).time_since_epoch().count();
}

void scan_zone(date_scanner& in, date_time& found) {
  date_scanner ahead = in;
  ahead.skip(" ");
  const bool is_named = ahead.skip("z") || ahead.skip("utc") || ahead.skip("gmt");
  const char sign = ahead.skip_one_of("+-");
  if (!is_named && sign == 0) return;
  in = ahead;
  found.zone = 0;
  if (sign == 0) return;
  const int hours = in.number(is_named ? 1 : 2, 2);
  const int minutes = in.skip(":") || in.digits_ahead() > 0 ? in.number(2, 2) : 0;
  in.require(hours < 24 && minutes < 60);
  found.zone = (sign == '-' ? -60 : 60) * ((60 * hours) + minutes);
}

// ISO 8601's basic form, which has no colons, is taken only after a T.
void scan_time_of_day(date_scanner& in, bool after_t, date_time& found) {
  int hour = in.number(1, 2);
  const bool has_colons = in.skip(":");
  in.require(has_colons || after_t);
  const int minute = has_colons || in.digits_ahead() > 0 ? in.number(2, 2) : 0;
  int second = 0;
  if (has_colons ? in.skip(":") : in.digits_ahead() > 0) {
    second = in.number(2, 2);
    if (in.skip_one_of(".,") != 0) found.nanosecond = in.fraction();
  }
  const bool is_afternoon = in.skip(" pm") || in.skip("pm");
  if (is_afternoon || in.skip(" am") || in.skip("am")) {
    in.require(hour >= 1 && hour <= 12);
    hour = (hour % 12) + (is_afternoon ? 12 : 0);
  }
  const bool is_end_of_day = hour == 24 && minute + second + found.nanosecond == 0;
  in.require((hour < 24 || is_end_of_day) && minute < 60 && second <= 60);
  found.second = (3600 * hour) + (60 * minute) + second;
  scan_zone(in, found);
}

// As in 2024-W09-4. A week belongs to the year that has its Thursday.
std::int64_t scan_week_date(date_scanner& in, int year) {
  const int week = in.number(2, 2);
  in.skip("-");
  const int weekday = in.number(1, 1);
  const chrono::sys_days first_thursday = chrono::year(year) / 1 / chrono::Thursday[1];
  const chrono::sys_days thursday = first_thursday + chrono::weeks(week - 1);
  in.require(chrono::year_month_day(thursday).year() == chrono::year(year));
  in.require(weekday >= 1 && weekday <= 7);
  return thursday.time_since_epoch().count() + weekday - 4;
}

std::int64_t scan_year_first(date_scanner& in) {
  const int year = in.number(4, 4);
  const char mark = in.skip_one_of("-/.");
  if (in.skip("w")) return scan_week_date(in, year);
  // Digits alone are a number, so the basic form needs its time of day.
  if (mark == 0) in.require(in.digits_ahead() < in.rest().size());
  if (in.digits_ahead() == 3 && (mark == 0 || mark == '-')) {
    const int day = in.number(3, 3);
    in.require(day >= 1 && day <= (chrono::year(year).is_leap() ? 366 : 365));
    return day_of(in, year, 1, 1) + day - 1;
  }
  const std::size_t least_digits = mark == 0 ? 2 : 1;
  const bool is_month_alone = mark == '-' && in.rest().size() == 2;
  const int month = in.digits_ahead() > 0 ? in.number(least_digits, 2) : in.name(month_names);
  if (is_month_alone) return day_of(in, year, month, 1);
  in.require(mark == 0 || in.skip({&mark, 1}));
  return day_of(in, year, month, in.number(least_digits, 2));
}

std::int64_t scan_year_last(date_scanner& in, date_order order) {
  int day = in.number(1, 2);
  const char mark = in.skip_one_of("-/. ");
  int month = in.name(month_names);
  if (month == 0) {
    in.require(order != date_order::unknown && mark != 0 && mark != ' ');
    month = in.number(1, 2);
    if (order == date_order::month_first) std::swap(day, month);
  }
  in.require(mark == 0 || in.skip({&mark, 1}));
  return day_of(in, in.number(4, 4), month, day);
}

// As in "Feb 29, 2024", or with the time before the year as date(1) has it.
std::int64_t scan_month_first(date_scanner& in, date_time& found) {
  const int month = in.name(month_names);
  in.require(in.skip("  ") || in.skip(" "));
  const int day = in.number(1, 2);
  in.skip(",");
  in.require(in.skip(" "));
  if (in.digits_ahead() != 4) {
    scan_time_of_day(in, false, found);
    in.require(in.skip(" ") && in.rest().size() == 4);
  }
  return day_of(in, in.number(4, 4), month, day);
}

std::optional<date_time> parse_usual(std::string_view text, date_order order) {
  date_scanner in(text);
  date_time found;
  if (in.name(weekday_names) != 0) in.require(in.skip(", ") || in.skip(" "));
  if (in.digits_ahead() == 0) {
    found.day = scan_month_first(in, found);
  } else {
    found.day = in.digits_ahead() >= 4 ? scan_year_first(in) : scan_year_last(in, order);
  }
  const bool has_t = in.skip("t");
  if (has_t || in.skip(", ") || in.skip_one_of(" :") != 0) scan_time_of_day(in, has_t, found);
  return in.complete() ? std::optional(found) : std::nullopt;
}

// strptime knows no fractions of a second, so the pattern is cut at Python's %f.
std::optional<date_time> parse_formatted(const std::string& text, const std::string& format) {
  std::tm parts{.tm_mday = 1, .tm_year = 70};
  date_time found;
  const std::size_t cut = format.find("%f");
  const char* rest = ::strptime(text.c_str(), format.substr(0, cut).c_str(), &parts);
  if (rest != nullptr && cut != std::string::npos) {
    date_scanner digits(rest);
    if (digits.digits_ahead() == 0) return std::nullopt;
    const std::size_t count = digits.digits_ahead();
    found.nanosecond = digits.fraction();
    rest = ::strptime(rest + count, format.substr(cut + 2).c_str(), &parts);
  }
  if (rest == nullptr) return std::nullopt;
  date_scanner in(rest);
  // strptime passes over a zone's name, and only these have an offset that is sure.
  const bool names_zone = format.find("%Z") != std::string::npos;
  in.require(!names_zone || text.find("UTC") != text.find("GMT"));
  in.require(parts.tm_year <= 9999 - 1900);
  found.day = day_of(in, parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
  found.second = (3600 * parts.tm_hour) + (60 * parts.tm_min) + parts.tm_sec;
  if (names_zone || parts.tm_gmtoff != 0 || format.find("%z") != std::string::npos) {
    found.zone = static_cast<int>(parts.tm_gmtoff);
  }
  return in.complete() ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<date_time> date_syntax::parse(std::string_view text) const {
  return format.empty() ? parse_usual(text, order) : parse_formatted(std::string(text), format);
}

void date_syntax::learn_order(std::string_view text) {
  if (order != date_order::unknown) return;
  const bool day_first = parse_usual(text, date_order::day_first).has_value();
  if (day_first == parse_usual(text, date_order::month_first).has_value()) return;
  order = day_first ? date_order::day_first : date_order::month_first;
}

bool is_date(std::string_view text) {
  return parse_usual(text, date_order::day_first) || parse_usual(text, date_order::month_first);
}

std::string date_text(std::int64_t count, time_unit unit, bool in_utc) {
  const std::int64_t in_a_day = nanoseconds_in(time_unit::d) / nanoseconds_in(unit);
  const std::int64_t day = (count / in_a_day) - (count % in_a_day < 0 ? 1 : 0);
  const std::int64_t of_day = ((count % in_a_day) + in_a_day) % in_a_day;
  const chrono::year_month_day date(chrono::sys_days(chrono::days{day}));
  const chrono::hh_mm_ss time(chrono::nanoseconds(of_day * nanoseconds_in(unit)));
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  text += fmt::format("T{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                      time.seconds().count());
  if (time.subseconds().count() != 0) {
    text += fmt::format(".{:09}", time.subseconds().count());
    while (text.ends_with("000")) text.resize(text.size() - 3);
  }
  return in_utc ? text + 'Z' : text;
}

}  // namespace vespid::detail
