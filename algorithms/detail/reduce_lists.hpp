// Reduces each list of a set to one value: the loop that most algorithms here are made of.
//
//   value(row, arc) -> T     runs once for each arc
//   combine(T, T) -> T       associative and commutative
//   finish(row, T)           runs once for each row, after all its values
//
// This is parallel/detail/ordered_loop.hpp on a graph's lists, so floating-point results repeat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

#include <vespid/algorithms/detail/list_set.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class T, class Value, class Combine>
struct list_reducer {
  static constexpr std::uint32_t most_alone = group::size == 1 ? 0 : 32;
  /// A GPU's lane starts this many loads before it waits for one.
  static constexpr std::uint32_t loads = group::size == 1 ? 1 : slots_per_unit;

  list_set_ref lists;
  T identity;
  Value value;
  Combine combine;
  T* slice_totals;

  /// Reduces one slice. This is the body of the loop over slices.
  VESPID_DEVICE void operator()(group lanes, std::size_t slice) const {
    const auto [row, index] = lists.slices.place_of(slice);
    const vertex_id v = lists.vertex(row);
    const std::uint32_t begin = index * list_set_ref::slice_length;
    const T total = together(lanes, row, v, lists.graph.first_slot(v), begin,
                             minimum{}(lists.graph.degree(v) - begin, +list_set_ref::slice_length));
    if (lanes.rank() == 0) slice_totals[slice] = total;
  }

  /// The lanes bring consecutive rows, perhaps past the last, and each gets the total of its own
  /// row.
  [[nodiscard]] VESPID_DEVICE T total_of(group lanes, std::size_t row) const {
    const bool exists = row < lists.rows;
    const vertex_id v = exists ? lists.vertex(row) : 0;
    const std::uint32_t degree = exists ? lists.graph.degree(v) : 0;
    const slot_id first = exists ? lists.graph.first_slot(v) : 0;

    const bool is_short = degree <= most_alone;
    const T own = is_short && degree > 0 ? alone(row, v, first, degree) : identity;
    return reduce_each_by_group(lanes, !is_short, own, [&](unsigned owner) {
      const std::size_t shared_row = row - lanes.rank() + owner;
      const std::uint32_t length = lanes.shuffle(degree, owner);
      return length > list_set_ref::slice_length
                 ? join_slices(lanes, shared_row)
                 : together(lanes, shared_row, lanes.shuffle(v, owner), lanes.shuffle(first, owner),
                            0, length);
    });
  }

  /// As total_of, for a CPU's single lane and up to `Rows` rows.
  template <std::uint32_t Rows>
  VESPID_DEVICE void totals_of(group lane, std::size_t first_row, std::uint32_t count,
                               T (&totals)[Rows]) const {
    if (lists.graph.num_arcs() <= std::uint64_t{slots_per_unit} * lists.graph.id_bound()) {
      return totals_of_mostly_short(lane, first_row, count, totals);
    }
    for (std::uint32_t k = 0; k < count; ++k) {
      const neighbor_range later = list_of(first_row + k + rows_ahead_if_long);
      prefetch(later.begin());
      prefetch(later.end());
      totals[k] = total_of(lane, first_row + k);
    }
  }

 private:
  // Lists of different lengths lie apart, so a CPU cannot predict the next list's address. It
  // prefetches this many rows ahead.
  static constexpr std::size_t rows_ahead = 64;
  static constexpr std::size_t rows_ahead_if_long = 8;

  /// A CPU would guess wrongly where each short list ends, so it first queues the arcs of them all,
  /// which takes no branch, and then runs through the queue. For longer lists the queue is only
  /// more work.
  template <std::uint32_t Rows>
  VESPID_DEVICE void totals_of_mostly_short(group lane, std::size_t first_row, std::uint32_t count,
                                            T (&totals)[Rows]) const {
    constexpr std::uint32_t most = slots_per_unit;
    std::uint16_t arcs[Rows * most];  // row * most + index
    std::uint8_t longer[Rows];
    slot_id firsts[Rows];
    vertex_id vertices[Rows];
    std::uint32_t arc_count = 0;
    std::uint32_t longer_count = 0;
    for (std::uint32_t k = 0; k < count; ++k) {
      vertices[k] = lists.vertex(first_row + k);
      const std::uint32_t degree = lists.graph.degree(vertices[k]);
      firsts[k] = lists.graph.first_slot(vertices[k]);
      totals[k] = identity;
      prefetch(list_of(first_row + k + rows_ahead).begin());
      for (std::uint32_t i = 0; i < most; ++i) arcs[arc_count + i] = k * most + i;
      arc_count += degree <= most ? degree : 0;
      longer[longer_count] = k;
      longer_count += degree > most ? 1 : 0;
    }
    for (std::uint32_t a = 0; a < arc_count; ++a) {
      const std::uint32_t k = arcs[a] / most;
      const std::uint32_t i = arcs[a] % most;
      const slot_id slot = firsts[k] + i;
      totals[k] = combine(
          totals[k], T(value(first_row + k, arc{vertices[k], lists.graph.target(slot), i, slot})));
    }
    for (std::uint32_t n = 0; n < longer_count; ++n) {
      totals[longer[n]] = total_of(lane, first_row + longer[n]);
    }
  }

  [[nodiscard]] VESPID_DEVICE neighbor_range list_of(std::size_t row) const {
    return lists.graph.neighbors(lists.vertex(minimum{}(row, lists.rows - 1)));
  }

  /// Adds to `total` the arcs at `begin`, `begin + stride` and so on, of which target_at(k) gives
  /// the targets.
  template <class TargetAt>
  VESPID_DEVICE T add_some(T total, std::size_t row, vertex_id v, slot_id first,
                           std::uint32_t begin, std::uint32_t stride, std::uint32_t left,
                           TargetAt target_at) const {
    T values[loads];
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < loads; ++k) {
      const std::uint32_t i = begin + k * stride;
      values[k] = k * stride < left ? T(value(row, arc{v, target_at(k), i, first + i})) : identity;
    }
    VESPID_UNROLL
    for (const T& next : values) total = combine(total, next);
    return total;
  }

  [[nodiscard]] VESPID_DEVICE T alone(std::size_t row, vertex_id v, slot_id first,
                                      std::uint32_t degree) const {
    struct alignas(sizeof(vertex_id) * loads) unit {
      vertex_id targets[loads];
    };
    const auto* const units = reinterpret_cast<const unit*>(lists.graph.neighbors(v).begin());
    const auto add_unit = [&](T total, const unit& some, std::uint32_t begin) {
      return add_some(total, row, v, first, begin, 1, degree - begin,
                      [&](std::uint32_t k) { return some.targets[k]; });
    };
    if (degree <= loads) return add_unit(identity, unit(units[0]), 0);

    // Units that share a sector are read together, before the values push it out of the cache.
    constexpr std::uint32_t units_at_once = 4;
    T total = identity;
    for (std::uint32_t i = 0; i < degree; i += units_at_once * loads) {
      unit some[units_at_once]{};
      VESPID_UNROLL
      for (std::uint32_t u = 0; u < units_at_once; ++u) {
        if (i + u * loads < degree) some[u] = units[i / loads + u];
      }
      VESPID_UNROLL
      for (std::uint32_t u = 0; u < units_at_once; ++u) {
        if (i + u * loads < degree) total = add_unit(total, some[u], i + u * loads);
      }
    }
    return total;
  }

  [[nodiscard]] VESPID_DEVICE T together(group lanes, std::size_t row, vertex_id v, slot_id first,
                                         std::uint32_t begin, std::uint32_t count) const {
    T total = identity;
    for (std::uint32_t i = lanes.rank(); i < count; i += loads * group::size) {
      vertex_id targets[loads];
      VESPID_UNROLL
      for (std::uint32_t k = 0; k < loads; ++k) {
        targets[k] = lists.graph.target(first + begin +
                                        (k == 0 ? i : minimum{}(i + k * group::size, count - 1)));
      }
      total = add_some(total, row, v, first, begin + i, group::size, count - i,
                       [&](std::uint32_t k) { return targets[k]; });
    }
    return reduce_lanes(lanes, total, combine);
  }

  [[nodiscard]] VESPID_DEVICE T join_slices(group lanes, std::size_t row) const {
    const T total = lists.slices.fold(row, lanes.rank(), group::size, identity,
                                      read_from<T>{slice_totals}, combine);
    return reduce_lanes(lanes, total, combine);
  }
};

/// The body of a loop over stretches of rows.
template <class Sum, class Reducer, class Finish>
struct row_finisher {
  static constexpr std::size_t stretch = 32;

  Reducer reducer;
  Finish finish;
  Sum* sums;  ///< The sum of each stretch.

  VESPID_DEVICE void operator()(group lanes, std::size_t index) const {
    [[maybe_unused]] Sum sum{};
    const auto finish_row = [&](std::size_t row, const auto& total) {
      if constexpr (std::is_same_v<Sum, nothing>) {
        finish(row, total);
      } else {
        sum = sum + finish(row, total);
      }
    };
    const std::size_t first = index * stretch;
    if constexpr (group::size == 1) {
      const auto count = static_cast<std::uint32_t>(minimum{}(reducer.lists.rows - first, stretch));
      decltype(reducer.identity) totals[stretch];
      reducer.totals_of(lanes, first, count, totals);
      for (std::uint32_t k = 0; k < count; ++k) finish_row(first + k, totals[k]);
    } else {
      static_assert(group::size == 1 || group::size == stretch);
      const std::size_t row = first + lanes.rank();
      const auto total = reducer.total_of(lanes, row);
      if (row < reducer.lists.rows) finish_row(row, total);
    }
    if constexpr (!std::is_same_v<Sum, nothing>) {
      sum = reduce_lanes(lanes, sum);
      if (lanes.rank() == 0) sums[index] = sum;
    }
  }
};

/// If a type `Sum` is named, `finish` returns a Sum, and reduce_lists returns the total over all
/// rows.
template <class Sum = nothing, class T, class Value, class Combine, class Finish>
Sum reduce_lists(const list_set& set, T identity, const Value& value, Combine combine,
                 const Finish& finish) {
  const list_set_ref& lists = set.ref();
  auto slice_totals = make_array<T>(lists.slices.size);
  const list_reducer<T, Value, Combine> reducer{lists, identity, value, combine,
                                                slice_totals.data()};
  for_each_group(lists.slices.size, reducer);

  using finisher = row_finisher<Sum, list_reducer<T, Value, Combine>, Finish>;
  const std::size_t stretches = divide_up(lists.rows, finisher::stretch);
  auto sums = make_array<Sum>(std::is_same_v<Sum, nothing> ? 0 : stretches);
  for_each_group(stretches, finisher{reducer, finish, sums.data()});
  if constexpr (std::is_same_v<Sum, nothing>) {
    return {};
  } else {
    return reduce(stretches, Sum{}, read_from<Sum>{sums.data()});
  }
}

/// reduce_lists by addition, with T{} for zero.
template <class T, class Sum = nothing, class Value, class Finish>
Sum sum_lists(const list_set& set, const Value& value, const Finish& finish) {
  return reduce_lists<Sum>(set, T{}, value, std::plus<>{}, finish);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
