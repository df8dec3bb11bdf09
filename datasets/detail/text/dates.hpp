// Dates as people write them, to the nanosecond. docs/tables.md lists the spellings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <vespid/graph/time.hpp>

namespace vespid::detail {

struct date_time {
  std::int64_t day = 0;  ///< Since 1970.
  int second = 0;        ///< Of the day.
  int nanosecond = 0;
  std::optional<int> zone;  ///< In seconds east of UTC. A date without one is in UTC.

  /// Since 1970.
  [[nodiscard]] exact_time nanoseconds() const {
    const std::int64_t seconds = (day * 86'400) + second - zone.value_or(0);
    return (static_cast<exact_time>(seconds) * 1e9) + nanosecond;
  }
  /// Seconds since 1970. Checkpoints hold digests of this number, so the order of its sums never
  /// changes.
  [[nodiscard]] double rounded_seconds() const {
    return static_cast<double>(day * 86'400) + (second + (nanosecond / 1e9) - zone.value_or(0));
  }
};

/// What the 1 is in 1/2/2024.
enum class date_order : std::uint8_t { unknown, day_first, month_first };

/// How the dates of one column are written.
struct date_syntax {
  std::string format;  ///< For strptime. Empty: any spelling that cannot be mistaken.
  date_order order = date_order::unknown;

  [[nodiscard]] std::optional<date_time> parse(std::string_view text) const;
  /// A date such as 31/1/2024 can be read in one order only, and so settles its column's.
  void learn_order(std::string_view text);
};

/// Whether `text` is a date in either order.
bool is_date(std::string_view text);

/// ISO 8601, with no more digits than the date needs.
std::string date_text(std::int64_t count, time_unit unit, bool in_utc);

}  // namespace vespid::detail
