// How a sliding window reads its times, and works out which are too old.
#pragma once

#include <cstddef>
#include <string>

#include <vespid/graph/column.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/graph/time.hpp>

namespace vespid::detail {

/// A clock is for the host only, since a GPU has no exact_time.
struct window_clock {
  std::size_t column;
  column_type type;      ///< float64, int64 or date.
  exact_time length;     ///< The window's length, in the unit of the times.
  bool assumes_seconds;  ///< The length had a unit, and the times have none.

  [[nodiscard]] exact_time time_at(moment when) const;
  /// The earliest moment that is not too old at `now`.
  [[nodiscard]] moment cutoff(exact_time now) const;
  /// Throws invalid_input for a time that is assumed to count seconds, and cannot.
  void check_unit(exact_time time) const;
  /// What a message calls a value that is not a valid time.
  [[nodiscard]] std::string bad_time() const;
};

}  // namespace vespid::detail
