#include <vespid/graph/events/detail/clock.hpp>

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <limits>

#include <vespid/graph/detail/unit_check.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail::events {
namespace {

// `time` is a whole number.
moment moment_of_whole(exact_time time) {
  using limits = std::numeric_limits<std::int64_t>;
  const auto whole =
      static_cast<std::int64_t>(std::clamp<exact_time>(time, limits::min(), limits::max()));
  return order_of(same_bits<std::uint64_t>(whole), column_type::int64);
}

}  // namespace

event_clock::event_clock(const column_spec& times, column_type given)
    : type_(times.type == column_type::untyped ? given : times.type), unit_(times.unit) {
  if (times.width != 8 || type_ == column_type::uint64) {
    throw invalid_input(
        fmt::format("the column 'time' must be float64, int64 or date, not {} of {} bytes",
                    type_name(times.type), times.width));
  }
}

exact_time event_clock::time_at(moment when) const {
  const std::uint64_t bits = bits_of(when, type_);
  if (has_reals()) return same_bits<double>(bits);
  return static_cast<exact_time>(same_bits<std::int64_t>(bits));
}

moment event_clock::first_from(exact_time time) const {
  if (!has_reals()) return moment_of_whole(std::ceil(time));
  const auto nearest = static_cast<double>(time);
  return moment_of(nearest) + (nearest < time ? 1 : 0);
}

moment event_clock::first_after(exact_time time) const {
  const moment first = first_from(time);
  return first < never && time_at(first) <= time ? first + 1 : first;
}

exact_time event_clock::ticks(time_length length) const {
  const time_unit unit = unit_.value_or(time_unit::s);
  return length.in(unit, type_ == column_type::date ? time_unit::s : unit);
}

time_shift event_clock::shift(time_length length) const {
  const exact_time count = ticks(length);
  return {.is_real = has_reals(),
          .real = static_cast<double>(count),
          .whole = static_cast<std::uint64_t>(std::min<exact_time>(count, never))};
}

moment event_clock::cutoff(exact_time now, time_length length) const {
  const exact_time back = ticks(length);
  if (has_reals()) return moment_of(static_cast<double>(now) - static_cast<double>(back));
  // The fractions are subtracted apart, since a time of 64 bits leaves no room for them.
  return moment_of_whole(std::floor(now) - std::floor(back) +
                         std::ceil((now - std::floor(now)) - (back - std::floor(back))));
}

void event_clock::check_unit(time_length length, exact_time time) const {
  if (!length.unit || unit_ || std::abs(time) <= most_seconds) return;
  throw invalid_input(fmt::format(
      "a length of time has a unit and the times have none, so they are taken for seconds; but {} "
      "is too large for that, so give the time_unit that they count",
      time_text(time)));
}

void event_clock::check_unit(time_length length, exact_time earliest, exact_time latest) const {
  if (length.unit && !unit_ && type_ != column_type::date)
    unit_check("the graph").check(earliest, latest);
}

std::string event_clock::text(exact_time time) const {
  const exact_time seconds = in_unit(time, unit_.value_or(time_unit::s), time_unit::s);
  if (type_ != column_type::date || !(std::abs(seconds) <= most_seconds)) return time_text(time);
  const exact_time whole = std::floor(seconds);
  const std::string fraction = fmt::format("{:.6f}", static_cast<double>(seconds - whole));
  return fmt::format("{:%FT%T}{}Z", fmt::gmtime(static_cast<std::time_t>(whole)),
                     whole == seconds ? "" : fraction.substr(1));
}

const char* event_clock::bad_time() const {
  if (has_reals()) return "has a time that is not finite, or that a double cannot hold";
  return "has a time that is missing, is not whole, or is beyond int64";
}

}  // namespace vespid::detail::events
