// Loops inside a resident kernel, over lists that may be much shorter than the grid is wide. All
// threads of the grid make the same calls.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/frontier/state.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Calls visit(i, exists) for each i of [begin, end), in whole groups. Few items go to as many
/// groups as possible, so that each has all its group's lanes for its arcs.
template <class Visit>
VESPID_DEVICE void distribute_blocked(grid all, std::size_t begin, std::size_t end, Visit visit) {
  const std::size_t share = divide_up(end - begin, all.groups());
  const std::size_t first = begin + all.group_index() * share;
  const std::size_t last = minimum{}(first + share, end);
  for (std::size_t i = first; i < last; i += group::size) {
    visit(i + all.lanes().rank(), i + all.lanes().rank() < last);
  }
}

/// Starts as zeros.
struct slice_counters {
  /// Calls take turns, so that a quick thread does not add to what a slow one has yet to read.
  alignas(cache_line) std::uint64_t total[2];
};

/// for_each_arc for some listed vertices. Each thread has its own.
class arc_loop {
 public:
  /// There must be room for most_slices(graph, frontier_slice).
  VESPID_DEVICE arc_loop(grid all, list_slice* slices, slice_counters& counters)
      : all_(all), slices_(slices), counters_(counters) {}

  /// Calls visit(i, target, slot) for the arcs of vertex_at(i), for each i of [begin, end), and
  /// then syncs the grid. The vertices must differ, or be no_vertex. vertex_at is asked again for
  /// each slice of a long list, and may then give no_vertex to say that it has seen enough.
  template <class VertexAt, class Visit>
  VESPID_DEVICE void operator()(const graph_ref& graph, std::size_t begin, std::size_t end,
                                VertexAt vertex_at, Visit visit) {
    const group lanes = all_.lanes();
    std::uint64_t& total = counters_.total[turn_];
    const std::uint64_t before = seen_;
    distribute_blocked(all_, begin, end, [&](std::size_t i, bool exists) {
      const vertex_id v = exists ? vertex_at(i) : no_vertex;
      const std::uint32_t degree = v != no_vertex ? graph.degree(v) : 0;
      const slot_id first = v != no_vertex ? graph.first_slot(v) : 0;
      const auto first_index = static_cast<std::uint32_t>(i - lanes.rank());
      const std::uint32_t pieces = degree > frontier_slice ? divide_up(degree, frontier_slice) : 0;
      const std::uint64_t place = pieces > 0 ? atomic_add(total, pieces) - before : 0;
      share_items(lanes, pieces, [&](shared_item item) {
        const std::uint64_t own = lanes.shuffle(place, item.owner) + item.index;
        if (item.exists) slices_[own] = {first_index + item.owner, item.index * frontier_slice};
      });
      share_items(lanes, pieces > 0 ? 0 : degree, [&](shared_item item) {
        const slot_id slot = lanes.shuffle(first, item.owner) + item.index;
        if (item.exists) visit(first_index + item.owner, graph.target(slot), slot);
      });
    });
    all_.sync();

    const std::uint64_t after = total;
    seen_ = other_seen_;
    other_seen_ = after;
    turn_ ^= 1;
    if (after == before) return;
    for (std::size_t s = all_.group_index(); s < after - before; s += all_.groups()) {
      const auto [i, start] = slices_[s];
      const vertex_id v = vertex_at(i);
      if (v == no_vertex) continue;
      const slot_id first = graph.first_slot(v) + start;
      const std::uint32_t length = minimum{}(graph.degree(v) - start, +frontier_slice);
      for (std::uint32_t k = lanes.rank(); k < length; k += group::size) {
        visit(i, graph.target(first + k), first + k);
      }
    }
    all_.sync();
  }

 private:
  grid all_;
  list_slice* slices_;  ///< In place of a vertex, each has its i.
  slice_counters& counters_;
  std::uint64_t seen_ = 0;  ///< The total whose turn it is, as it was last left.
  std::uint64_t other_seen_ = 0;
  unsigned turn_ = 0;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
