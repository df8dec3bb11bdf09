// The balanced loop over the arcs of some listed vertices, within a resident kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/frontier/state.hpp>
#include <vespid/graph/detail/arc_list.hpp>
#include <vespid/parallel/detail/balanced_loop.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The counters of an arc_loop, which start as zeros.
struct slice_counters {
  /// Calls take turns, so that a quick thread does not add to what a slow one has yet to read.
  alignas(cache_line) std::uint64_t total[2];
};

/// Each thread has its own arc_loop, and all threads of the grid make the same calls.
class arc_loop {
 public:
  /// There must be room for most_slices(graph.num_arcs(), frontier_slice).
  VESPID_DEVICE arc_loop(grid all, list_slice* slices, slice_counters& counters)
      : all_(all), slices_(slices), counters_(counters) {}

  /// Calls visit(i, target, slot) for the arcs of vertex_at(i), for each i of [begin, end), and
  /// then syncs the grid. The vertices must differ, or be no_vertex. vertex_at is asked again for
  /// each slice of a long list, and may then give no_vertex to say that it has seen enough.
  template <class VertexAt, class Visit>
  VESPID_DEVICE void operator()(const graph_ref& graph, std::size_t begin, std::size_t end,
                                VertexAt vertex_at, Visit visit) {
    const group lanes = all_.lanes();
    const slice_queue<frontier_slice, std::uint64_t> long_lists{slices_, &counters_.total[turn_],
                                                                seen_};
    const auto visit_arc = [&](arc_list<std::uint32_t> list, std::uint64_t index) {
      visit(list.tag, graph.target(list.slot(index)), list.slot(index));
    };
    distribute_blocked(all_, begin, end, [&](std::size_t i, bool exists) {
      const auto id = static_cast<std::uint32_t>(i);
      const vertex_id v = exists ? vertex_at(i) : no_vertex;
      const std::uint32_t degree = v != no_vertex ? graph.degree(v) : 0;
      const auto list = v != no_vertex ? tagged_arcs(graph, v, id) : arc_list<std::uint32_t>{};
      start_lists(lanes, long_lists, id, list, degree, visit_arc);
    });
    all_.sync();

    const std::uint64_t after = *long_lists.counter;
    seen_ = other_seen_;
    other_seen_ = after;
    turn_ ^= 1;
    if (after == long_lists.base) return;
    distribute_to_groups(all_, after - long_lists.base, [&](std::size_t s) {
      const auto [id, index] = slices_[s];
      const vertex_id v = vertex_at(id);
      if (v == no_vertex) return;
      visit_slice<frontier_slice>(lanes, tagged_arcs(graph, v, id), graph.degree(v), index,
                                  visit_arc);
    });
    all_.sync();
  }

 private:
  grid all_;
  list_slice* slices_;  ///< A slice's id is the i of its vertex.
  slice_counters& counters_;
  std::uint64_t seen_ = 0;  ///< The total whose turn it is, as it was last left.
  std::uint64_t other_seen_ = 0;
  unsigned turn_ = 0;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
