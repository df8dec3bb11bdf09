// Carries a change of distance down the forest of supports without walking it.
//
// On a road map one change moves every label behind it, for thousands of arcs, and nearly all by
// the same amount. So whatever a station's label has moved by is offered at once to all the
// stations below it, and the frontier engine has only the few arcs between stations to fill in.
//
// Each offer is at least the length of a real path, so it cannot be too low. That needs sums
// without rounding; in a graph where any may be rounded there is no express.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/algorithms/detail/frontier/traverse.hpp>
#include <vespid/algorithms/detail/incremental/support_forest.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// One station's part in a trip.
struct alignas(16) express_ride {
  double shift;     ///< The least that any label from here up to `next` has moved by.
  station_id next;  ///< The first that `shift` leaves out; no_vertex if there is none.
  std::uint32_t has_gained;
};

template <class Rule>
struct express {
  /// A pass makes a ride seven times as long. One that does not get to the top only gains less.
  static constexpr int passes = 4;
  static constexpr int jumps_per_pass = 6;

  station_id count = 0;  ///< 0 if there is no express.
  const station_id* above = nullptr;
  const double* first_values = nullptr;  ///< The stations' labels when the forest was made.
  express_ride* rides = nullptr;
  double exact_below = 0;

  /// Queues the stations that it lowers. All threads of the grid call it, between two rounds.
  template <class Walker>
  VESPID_DEVICE void make_trip(Walker& walk) const {
    for_each_station(walk, [&](std::size_t s) {
      const double value = Rule::value_of(atomic_load(walk.rule.labels[station_set::vertex_of(s)]));
      rides[s] = {value - first_values[s], above[s] == s ? no_vertex : above[s], 0};
    });
    for (int pass = 0; pass < passes; ++pass) {
      for_each_station(walk, [&](std::size_t s) { ride_further(rides[s]); });
    }
    walk.queue_seeds(count, [&](std::size_t s) {
      const double value = first_values[s] + rides[s].shift;
      const labelled<typename Rule::label_type> offer{station_set::vertex_of(s),
                                                      walk.rule.label_of(value)};
      const bool is_taken = rides[s].has_gained != 0 && value < exact_below &&
                            walk.rule.lower(offer.vertex, offer.label);
      return is_taken ? offer : decltype(offer){no_vertex, 0};
    });
  }

 private:
  template <class Walker, class Visit>
  VESPID_DEVICE void for_each_station(const Walker& walk, Visit visit) const {
    walk.for_own_share(count, [&](std::size_t s) {
      if (s < count) visit(s);
    });
    walk.all.sync();
  }

  /// A ride that is read while it changes may leave some stations out, which only gains less.
  VESPID_DEVICE void ride_further(express_ride& own) const {
    station_id next = own.next;
    if (next == no_vertex) return;
    double shift = own.shift;
    for (int jump = 0; jump < jumps_per_pass && next != no_vertex; ++jump) {
      const express_ride& other = rides[next];
      next = atomic_load(other.next);
      shift = minimum{}(shift, atomic_load(other.shift));
    }
    if (shift < own.shift) {
      own.has_gained = 1;
      atomic_store(own.shift, shift);
    }
    atomic_store(own.next, next);
  }
};

/// Owns what an express needs beside the forest.
template <class Rule>
struct express_storage {
  device_array<double> first_values;
  device_array<express_ride> rides;
  express<Rule> ref;
};

/// The labels must still be those from which the forest was made.
template <class Rule>
express_storage<Rule> make_express(const labelling<Rule>& paths, const support_forest& forest) {
  const station_id count = forest.exact_below > 0 ? forest.stations.count : 0;
  auto values = tabulate<double>(count, [paths] VESPID_DEVICE(std::size_t s) {
    return Rule::value_of(paths.label(station_set::vertex_of(s)));
  });
  auto rides = make_array<express_ride>(count);
  const express<Rule> ref{count, forest.above.data(), values.data(), rides.data(),
                          forest.exact_below};
  return {std::move(values), std::move(rides), ref};
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
