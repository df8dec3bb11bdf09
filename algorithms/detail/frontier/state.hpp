// What the groups of one traversal share.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/memory/detail/table_layout.hpp>
#include <vespid/queue/broker_queue_ref.hpp>

namespace vespid::detail {

template <class Label>
inline constexpr Label no_label = ~Label{0};

template <class Label>
struct alignas(8) labelled {
  vertex_id vertex;
  Label label;
};

/// What one round leaves for the next. All zeros is an empty frontier.
struct round_summary {
  alignas(cache_line) std::uint64_t vertices;
  alignas(cache_line) std::uint64_t arcs;          ///< The sum of those vertices' degrees.
  alignas(cache_line) std::uint64_t arcs_visited;  ///< The arcs that the round itself visited.
  alignas(cache_line) std::uint64_t least_label_inverted;
  alignas(cache_line) std::uint32_t slices;
};

inline namespace VESPID_BACKEND {

/// A list that is longer than this is cut into slices for all groups.
inline constexpr std::uint32_t frontier_slice = group::size == 1 ? 1024 : 128;

/// A set of vertices. A vertex is queued only by the thread that sets its bit, so the queue cannot
/// overflow. While a traversal pulls, it uses the bits alone.
struct frontier {
  /// A barrier separates the round that fills the queue from the round that empties it, so the ring
  /// need not order memory.
  broker_queue_ref<vertex_id, queue_refusal::quick, packed_ring> queue;
  std::uint32_t* bits;

  frontier(table_layout& scratch, vertex_id id_bound)
      : bits(scratch.take<std::uint32_t>(divide_up(id_bound, 32U))) {
    const ring_shape shape(id_bound);
    auto* const cells = scratch.take<packed_ring::cell>(shape.length());
    queue = {scratch.take<broker>(), {cells, shape}};
  }

  /// Every group calls this to take its share of the `size` queued vertices. It calls visit(count)
  /// whenever `inbox` has been filled.
  template <std::size_t Length, class Visit>
  VESPID_DEVICE void take_share(grid all, std::uint64_t size, vertex_id (&inbox)[Length],
                                Visit visit) const {
    const auto share =
        static_cast<std::uint32_t>(minimum{}(divide_up(size, all.groups()), std::uint64_t{Length}));
    // The broker answers one group at a time, so those that it would refuse do not ask.
    if (all.group_index() * share >= size) return;
    while (const std::uint32_t count = queue.dequeue(all.lanes(), inbox, share)) {
      visit(count);
      if (share < Length) return;
    }
  }
};

/// The frontiers and summaries of a traversal. Their arrays start as zeros.
struct traversal_state {
  frontier even;
  frontier odd;
  /// Three summaries: a round reads one, adds to the next, and clears the third.
  round_summary* summaries;

  traversal_state(table_layout& scratch, vertex_id id_bound)
      : even(scratch, id_bound),
        odd(scratch, id_bound),
        summaries(scratch.take<round_summary>(3)) {}

  [[nodiscard]] VESPID_DEVICE const frontier& of_round(std::uint32_t round) const {
    return round % 2 == 0 ? even : odd;
  }
};

/// Owns a traversal_state.
struct traversal_scratch {
  explicit traversal_scratch(vertex_id id_bound)
      : bytes(make_zeros<std::byte>(bytes_for(id_bound))), state(lay_out(bytes.data(), id_bound)) {}

  /// Makes the state empty again, after a traversal that never pulled and got to its end.
  void reset() const { fill_bytes(state.summaries, 3, 0); }

  device_array<std::byte> bytes;
  traversal_state state;

 private:
  static std::size_t bytes_for(vertex_id id_bound) {
    table_layout measure;
    [[maybe_unused]] const traversal_state measured(measure, id_bound);
    return measure.bytes();
  }
  static traversal_state lay_out(std::byte* array, vertex_id id_bound) {
    table_layout layout(array);
    return {layout, id_bound};
  }
};

/// One lane's part of a round_summary.
template <class Label>
struct round_tally {
  std::uint32_t vertices = 0;
  Label least_label = no_label<Label>;
  std::uint64_t arcs = 0;
  std::uint64_t arcs_visited = 0;

  VESPID_DEVICE void report(group lanes, round_summary& summary) {
    if (!any(lanes, least_label != no_label<Label> || arcs_visited > 0)) return;
    const round_tally all = reduce_lanes(lanes, *this, [](round_tally a, round_tally b) {
      return round_tally{a.vertices + b.vertices, minimum{}(a.least_label, b.least_label),
                         a.arcs + b.arcs, a.arcs_visited + b.arcs_visited};
    });
    *this = {};
    if (lanes.rank() != 0) return;
    atomic_add(summary.vertices, all.vertices);
    atomic_add(summary.arcs, all.arcs);
    atomic_add(summary.arcs_visited, all.arcs_visited);
    atomic_max(summary.least_label_inverted, ~all.least_label);
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
