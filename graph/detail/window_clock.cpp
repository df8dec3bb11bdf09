#include <vespid/graph/detail/window_clock.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <vespid/parallel/error.hpp>

namespace vespid::detail {

exact_time window_clock::time_at(moment when) const {
  const std::uint64_t bits = bits_of(when, type);
  if (type == column_type::float64) return same_bits<double>(bits);
  return static_cast<exact_time>(same_bits<std::int64_t>(bits));
}

moment window_clock::cutoff(exact_time now) const {
  if (type == column_type::float64) {
    return moment_of(static_cast<double>(now) - static_cast<double>(length));
  }
  // The fractions are subtracted apart, since a time of 64 bits leaves no room for them.
  const exact_time first = std::floor(now) - std::floor(length) +
                           std::ceil((now - std::floor(now)) - (length - std::floor(length)));
  using limits = std::numeric_limits<std::int64_t>;
  const auto whole =
      static_cast<std::int64_t>(std::clamp<exact_time>(first, limits::min(), limits::max()));
  return order_of(same_bits<std::uint64_t>(whole), type);
}

void window_clock::check_unit(exact_time time) const {
  if (!assumes_seconds || std::abs(time) <= most_seconds) return;
  throw invalid_input(fmt::format(
      "the window's length has a unit and its times have none, so they are taken for seconds; but "
      "{} is too large for that, so give the time_unit that they count",
      time_text(time)));
}

std::string window_clock::bad_time() const {
  if (type == column_type::float64) return "a time that is not finite";
  return "a time that is missing, or is the least or the greatest int64";
}

}  // namespace vespid::detail
