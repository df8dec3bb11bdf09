// Times and lengths of time on the host: their units, and how they are kept exact.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace vespid {

/// Holds every 64-bit whole number and every double, so one type carries any time unchanged.
using exact_time = long double;
static_assert(std::numeric_limits<exact_time>::digits >= 64);

/// Files hold these numbers, so new units go at the end.
enum class time_unit : std::uint8_t { d, h, m, s, ms, us, ns };

std::int64_t nanoseconds_in(time_unit unit);
/// The unit's name, spelled as its enumerator is.
std::string_view unit_name(time_unit unit);
/// Throws invalid_input, listing the units, if none has this name.
time_unit unit_named(std::string_view name);

/// A count of one unit, as a count of another.
exact_time in_unit(exact_time count, time_unit from, time_unit to);

/// A time past this cannot be a count of seconds since 1970, which reaches it only in the year
/// 5138.
inline constexpr exact_time most_seconds = 1e11;

/// A length of time. A plain number counts what the times count, which for dates is seconds.
struct time_length {
  time_length(exact_time plain = 0) : count(plain) {}
  time_length(exact_time units, time_unit of) : count(units), unit(of) {}
  template <class Count, class Period>
  time_length(std::chrono::duration<Count, Period> length)
      : time_length(std::chrono::duration<exact_time, std::nano>(length).count(), time_unit::ns) {}

  /// Reads a text such as "90", "1.5h", "7d", "2w" or "250ms". Nothing if the text is no length of
  /// time.
  static std::optional<time_length> parse(std::string_view text);

  /// The length as a count of `to`, where a plain number counts `plain`.
  [[nodiscard]] exact_time in(time_unit to, time_unit plain) const {
    return in_unit(count, unit.value_or(plain), to);
  }

  exact_time count;
  std::optional<time_unit> unit;
};

/// The shortest text that reads back as this time. A whole number has all its digits.
std::string time_text(exact_time time);

}  // namespace vespid
