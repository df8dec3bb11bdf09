// Which events may follow one on a time-respecting path, or precede it.
#pragma once

#include <vespid/graph/events/detail/view.hpp>

namespace vespid::detail::events {

struct time_order {
  bool backward = false;
  bool inclusive = false;
  time_shift wait;

  /// The index in which a path finds its next event.
  [[nodiscard]] VESPID_HOST_DEVICE index_name index(const events_view& events) const {
    return backward ? events.by_target() : leaving;
  }

  /// The times that the next event may have, after one at `when`.
  [[nodiscard]] VESPID_HOST_DEVICE moment_range next(moment when) const {
    if (backward) return {wait.before(when), inclusive ? when + 1 : when};
    const moment last = wait.after(when);
    return {inclusive ? when : when + 1, last == never ? never : last + 1};
  }

  /// Turns a moment into a number that is less the sooner a path gets there, and back.
  [[nodiscard]] VESPID_HOST_DEVICE moment rank(moment when) const {
    return backward ? ~when : when;
  }
};

}  // namespace vespid::detail::events
