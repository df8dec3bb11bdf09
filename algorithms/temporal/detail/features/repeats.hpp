// Counts the distinct values in any window of a list by two prefix sums.
//
// Link each entry to the next one of its value, if that is no more than a window later. A window
// has as many values as entries, less the links that lie within it. A link that starts before a
// window is too short to end after it, so the links within it are those that end before its end,
// less those that start before its start.
#pragma once

#include <cstdint>

#include <vespid/algorithms/temporal/detail/timelines.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

struct link_counts {
  std::uint32_t ended = 0;
  std::uint32_t started = 0;

  VESPID_HOST_DEVICE link_counts operator+(const link_counts& other) const {
    return {ended + other.ended, started + other.started};
  }
};

/// The links of one entry, which are at most one of each kind.
struct entry_links {
  bool ends = false;
  bool starts = false;

  [[nodiscard]] VESPID_DEVICE link_counts counts() const {
    return {ends ? 1U : 0U, starts ? 1U : 0U};
  }
};

/// `before` has the prefix sums of the entries' links.
VESPID_DEVICE inline std::uint32_t links_within(const link_counts* before, interval window) {
  return before[window.end].ended - before[window.begin].started;
}

/// Whether the list of `key` has an event within a window before `rank`, at the place before
/// `place`, and one within a window after it, at `after`.
VESPID_DEVICE inline entry_links links_of(const timelines_view& lists, ranked_events events,
                                          time_shift window, arc_key key, event_rank rank,
                                          std::uint32_t place, std::uint32_t after) {
  const moment when = events[rank].time;
  return {place > 0 && lists.keys[place - 1] == key &&
              window.before(when) <= events[lists.ranks[place - 1]].time,
          after < lists.size && lists.keys[after] == key &&
              window.before(events[lists.ranks[after]].time) <= when};
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
