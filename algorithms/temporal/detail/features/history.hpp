// The events that some rows of features may look back on, in lists by source, by target and by
// pair, with a tree of totals over each.
//
// A row's window is an interval of ranks, and so an interval of each list. An event in it that has
// a higher number than the row's came late, and does not count. Each node of the tree knows the
// least and the greatest slot below it, so a walk opens only the nodes that hold events of both
// kinds.
#pragma once

#include <cstdint>

#include <vespid/algorithms/temporal/detail/features/plan.hpp>
#include <vespid/algorithms/temporal/detail/features/totals.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

/// A node of level k has the totals of 8^k entries. Level 0 is the entries themselves.
struct totalled_lists : timelines_view {
  static constexpr unsigned level_bits = 3;
  static constexpr unsigned most_levels = 32 / level_bits + 1;

  ranked_events events;
  totals* nodes = nullptr;
  std::uint32_t level_starts[most_levels] = {};

  [[nodiscard]] VESPID_DEVICE const ranked_event& event(std::uint32_t place) const {
    return events[ranks[place]];
  }
  [[nodiscard]] VESPID_DEVICE totals& node(unsigned level, std::uint32_t place) const {
    return nodes[level_starts[level] + (place >> level * level_bits)];
  }
  [[nodiscard]] VESPID_DEVICE totals totals_at(unsigned level, std::uint32_t place) const {
    return level == 0 ? totals::of(event(place)) : node(level, place);
  }

  /// Entries that one node covers, and that all arrived before some event, or none of them.
  struct run {
    unsigned level;
    std::uint32_t size;
    bool is_earlier;
  };

  /// The longest run at the start of `places`, which is not empty.
  [[nodiscard]] VESPID_DEVICE run first_run(interval places, log_slot slot) const {
    const std::uint32_t longest = 1U << (bit_width(places.size()) - 1);
    for (unsigned level = lowest_bit(places.begin | longest) / level_bits; level > 0; --level) {
      const totals& all = node(level, places.begin);
      if (all.last_slot < slot || all.first_slot >= slot) {
        return {level, all.count, all.last_slot < slot};
      }
    }
    return {0, 1, event(places.begin).slot < slot};
  }

  /// The first of `places` whose event arrived before `slot` if `earlier`, or else did not. It is
  /// places.end or beyond if there is none.
  [[nodiscard]] VESPID_DEVICE std::uint32_t next(interval places, log_slot slot,
                                                 bool earlier = true) const {
    while (!places.empty()) {
      const run found = first_run(places, slot);
      if (found.is_earlier == earlier) break;
      places.begin += found.size;
    }
    return places.begin;
  }

  /// How many of the events in `places` arrived before `slot`.
  [[nodiscard]] VESPID_DEVICE std::uint32_t count_earlier(interval places, log_slot slot) const {
    std::uint32_t count = 0;
    while (!places.empty()) {
      const run found = first_run(places, slot);
      if (found.is_earlier) count += found.size;
      places.begin += found.size;
    }
    return count;
  }

  struct summary : totals {
    std::uint32_t last_place = 0;
  };

  /// Of the events in `places` that arrived before `slot`.
  [[nodiscard]] VESPID_DEVICE summary summarize(interval places, log_slot slot) const {
    summary all;
    while (!places.empty()) {
      const run found = first_run(places, slot);
      if (found.is_earlier) {
        all = {all + totals_at(found.level, places.begin), places.begin + found.size - 1};
      }
      places.begin += found.size;
    }
    return all;
  }
};

/// One row in one window.
struct row_scope {
  moment time;
  vertex_id source;
  vertex_id target;
  log_slot slot;
  interval window;  ///< The ranks from the window's start up to the row's own event.
  interval live;    ///< The end of `window` that had not expired when the event arrived.
  event_rank ties;  ///< The first rank that has the row's own time.
};

struct history_view {
  ranked_events events;
  totalled_lists out;
  totalled_lists in;  ///< In an undirected graph the same as `out`.
  totalled_lists pairs;

  /// The first event from u to v among these ranks that arrived before `slot`, or no_rank.
  [[nodiscard]] VESPID_DEVICE event_rank first_between(vertex_id u, vertex_id v, interval ranks,
                                                       log_slot slot) const {
    const interval places = pairs.find(key_of(u, v), ranks);
    const std::uint32_t place = pairs.next(places, slot);
    return place < places.end ? pairs.ranks[place] : no_rank;
  }
};

/// The events that leave a vertex, or those that enter it.
struct side {
  const history_view& history;
  vertex_id vertex;
  bool is_out;

  [[nodiscard]] VESPID_DEVICE const totalled_lists& lists() const {
    return is_out ? history.out : history.in;
  }
  [[nodiscard]] VESPID_DEVICE interval find(interval ranks) const {
    return lists().find(list_of(vertex), ranks);
  }
  [[nodiscard]] VESPID_DEVICE vertex_id partner(std::uint32_t place) const {
    return lists().event(place).other_end(vertex);
  }
  [[nodiscard]] VESPID_DEVICE arc_key pair_with(vertex_id x) const {
    return is_out ? key_of(vertex, x) : key_of(x, vertex);
  }
  /// As history_view::first_between.
  [[nodiscard]] VESPID_DEVICE event_rank first_with(vertex_id x, interval ranks,
                                                    log_slot slot = no_log_slot) const {
    return history.first_between(is_out ? vertex : x, is_out ? x : vertex, ranks, slot);
  }
  /// Whether the entry is the first of its pair that counts for the row.
  [[nodiscard]] VESPID_DEVICE bool brings_partner(std::uint32_t place, const row_scope& row) const {
    return first_with(partner(place), row.live, row.slot) == lists().ranks[place];
  }

  /// How many partners, of those that `wanted` accepts, have events in the row's window but none
  /// that counts. It costs a search for each event that came late or had expired.
  template <class Wanted>
  [[nodiscard]] VESPID_DEVICE std::uint32_t lost_partners(const row_scope& row, interval window,
                                                          Wanted wanted) const {
    std::uint32_t lost = 0;
    for (std::uint32_t place = window.begin; place < window.end; ++place) {
      if (lists().ranks[place] >= row.live.begin) {
        place = lists().next({place, window.end}, row.slot, false);
        if (place >= window.end) break;
      }
      const vertex_id x = partner(place);
      if (first_with(x, row.window) == lists().ranks[place] &&
          first_with(x, row.live, row.slot) == no_rank && wanted(x)) {
        ++lost;
      }
    }
    return lost;
  }
};

/// An event that gets a row.
struct row_event {
  log_slot slot;
  moment live_from;  ///< The store's cutoff when the event arrived; `never` for a dropped event.
};

/// Some rows, and all events that they need.
class history {
 public:
  /// The rows are those of `numbers`, or if that is null, of the events from `first` on. There is
  /// at least one. Throws invalid_input for a row that cannot be made.
  history(const store& own, const feature_plan& plan, std::size_t rows, event_id first,
          const event_id* numbers = nullptr);

  [[nodiscard]] const history_view& view() const { return view_; }
  [[nodiscard]] device_array<row_scope> scopes(time_shift window) const;

 private:
  log_view log_;
  device_array<row_event> rows_;
  device_array<ranked_event> events_;
  timelines out_;
  timelines in_;
  timelines pairs_;
  device_array<totals> nodes_;
  history_view view_;
};

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
