// A cycle through a hub has two legs: from the row's target to the hub, and from the hub to the
// row's source. The first should arrive as early as it can, and the second leave as late as it can.
// For each number of events, one scan over the lists finds the best leg for every vertex and every
// time.
#include <vespid/algorithms/temporal/detail/features/hubs.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

struct hub_leg {
  /// The far end, and the merit of the event at the hub, or 0 if there is no leg. Far ends rise
  /// along the scan, so its running maximum starts afresh with each list.
  arc_key key = 0;
  log_slot last_slot = 0;  ///< The greatest among its events.

  VESPID_HOST_DEVICE hub_leg operator+(const hub_leg& other) const {
    const bool is_better = key != other.key ? key > other.key : last_slot < other.last_slot;
    return is_better ? *this : other;
  }
};

/// Legs that leave the hub are scanned forward along the lists by target. Those that go to the hub
/// are their mirror image: backward along the lists by source, with vertices and ranks
/// complemented.
struct leg_order {
  history_view history;
  vertex_id hub;
  bool leaves_hub;

  [[nodiscard]] VESPID_DEVICE side far_end(vertex_id v) const { return {history, v, !leaves_hub}; }
  /// Turns a place in the lists into one in the scan, and back.
  [[nodiscard]] VESPID_DEVICE std::uint32_t mirrored(std::uint32_t place) const {
    return leaves_hub ? place : history.out.size - 1 - place;
  }
  /// Where the scan has the best leg of a list's `places`, if its last `skipped` are left out.
  [[nodiscard]] VESPID_DEVICE std::uint32_t best_of(interval places, std::uint32_t skipped) const {
    return mirrored(leaves_hub ? places.end - 1 - skipped : places.begin + skipped);
  }
  [[nodiscard]] VESPID_DEVICE std::uint32_t merit(event_rank rank) const {
    return leaves_hub ? rank + 1 : ~rank;
  }
  /// That of the leg's event at the hub, or no_rank.
  [[nodiscard]] VESPID_DEVICE event_rank rank_of(const hub_leg& leg) const {
    return leaves_hub ? target_of(leg.key) - 1 : ~target_of(leg.key);
  }

  /// The best leg whose event at the far end is this entry, and whose rest is one of `shorter`.
  [[nodiscard]] VESPID_DEVICE hub_leg leg_at(std::uint32_t i, const hub_leg* shorter) const {
    const timelines_view& lists = leaves_hub ? history.in : history.out;
    const event_rank rank = lists.ranks[mirrored(i)];
    const ranked_event& event = history.events[rank];
    const vertex_id far = source_of(lists.keys[mirrored(i)]);
    const vertex_id near = event.other_end(far);
    const auto key = [&](std::uint32_t worth) { return key_of(leaves_hub ? far : ~far, worth); };
    if (near == hub) return {key(merit(rank)), event.slot};
    if (shorter == nullptr) return {key(0)};
    const interval places =
        far_end(near).find(leaves_hub ? interval{0, history.events.first_tie(rank)}
                                      : interval{history.events.after_ties(rank), no_rank});
    if (places.empty()) return {key(0)};
    const hub_leg rest = shorter[best_of(places, 0)];
    return {key(target_of(rest.key)), maximum{}(rest.last_slot, event.slot)};
  }
};

/// When a row's best leg is at the hub.
struct leg_times {
  moment possible;
  moment found;  ///< Of a leg whose events all arrived before the row's.
};

VESPID_DEVICE leg_times times_for(const leg_order& order, const hub_leg* legs,
                                  const row_scope& row) {
  const moment worst = order.leaves_hub ? 0 : never;
  const vertex_id end = order.leaves_hub ? row.source : row.target;
  if (end == order.hub) return {~worst, ~worst};
  leg_times times{worst, worst};
  if (legs == nullptr) return times;
  const interval places = order.far_end(end).find({row.live.begin, row.ties});
  // If the best leg has an event that came late, ever worse ones are tried.
  for (std::uint32_t skipped = 0; skipped < places.size(); skipped = 2 * skipped + 1) {
    const hub_leg leg = legs[order.best_of(places, skipped)];
    const event_rank rank = order.rank_of(leg);
    if (rank < row.live.begin || rank >= row.ties) break;
    if (skipped == 0) times.possible = order.history.events[rank].time;
    if (leg.last_slot < row.slot) return {times.possible, order.history.events[rank].time};
  }
  return times;
}

/// For each row, and each number of events below `max_cycle`, its best leg of up to so many.
device_array<leg_times> best_legs(const window_rows& all, std::span<const std::uint32_t> rows,
                                  const leg_order& order, std::uint32_t max_cycle) {
  auto times = make_array<leg_times>(rows.size() * max_cycle);
  device_array<hub_leg> legs;
  for (std::uint32_t events = 0; events < max_cycle; ++events) {
    if (events > 0) {
      legs = tabulate<hub_leg>(all.history.out.size,
                               [order, shorter = legs.data()] VESPID_DEVICE(std::size_t i) {
                                 return order.leg_at(static_cast<std::uint32_t>(i), shorter);
                               });
    }
    hub_leg* const leg = legs.data();
    scan<hub_leg>(
        legs.size(), [=] VESPID_DEVICE(std::size_t i) { return leg[i]; },
        [=] VESPID_DEVICE(std::size_t i, hub_leg before, hub_leg own) { leg[i] = before + own; });
    for_each(rows.size(), [=, scopes = all.rows, row = rows.data(), out = times.data()]
             VESPID_DEVICE(std::size_t k) {
               out[k * max_cycle + events] = times_for(order, leg, scopes[row[k]]);
             });
  }
  return times;
}

}  // namespace

void sweep_hub(const window_rows& all, std::span<const std::uint32_t> rows, vertex_id hub,
               std::uint32_t max_cycle, cycle_bounds* bounds) {
  const auto arrivals = best_legs(all, rows, {all.history, hub, false}, max_cycle);
  const auto departures = best_legs(all, rows, {all.history, hub, true}, max_cycle);
  for_each(rows.size(), [=, row = rows.data(), arrival = arrivals.data(),
                         departure = departures.data()] VESPID_DEVICE(std::size_t k) {
    cycle_bounds& own = bounds[row[k]];
    for (std::uint32_t i = 0; i < max_cycle; ++i) {
      for (std::uint32_t j = 0; i + j < max_cycle; ++j) {
        const leg_times in = arrival[k * max_cycle + i];
        const leg_times out = departure[k * max_cycle + j];
        const auto length = static_cast<std::uint8_t>(i + j + 1);
        if (in.possible < out.possible) own.possible = minimum{}(own.possible, length);
        if (in.found < out.found) own.found = minimum{}(own.found, length);
      }
    }
  });
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
