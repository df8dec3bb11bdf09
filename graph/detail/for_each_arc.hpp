// Visits the arcs of a graph with the work divided by arcs, whatever the degrees are.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/arc.hpp>
#include <vespid/graph/detail/arc_list.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/balanced_loop.hpp>

namespace vespid::detail {

inline namespace VESPID_BACKEND {

/// The `visit` of balanced_loop.hpp that calls a visit(arc). A list's tag is its source.
template <class Visit>
struct arc_visitor {
  const graph_ref& graph;
  const Visit& visit;

  VESPID_DEVICE void operator()(arc_list<vertex_id> list, std::uint64_t index) const {
    const slot_id slot = list.slot(index);
    visit(arc{list.tag, graph.target(slot), static_cast<std::uint32_t>(index), slot});
  }
};

/// Calls visit(arc) for every arc whose source `wanted` accepts. The two passes of the balanced
/// loop are two launches.
template <class Wanted, class Visit>
void for_each_arc(const graph_ref& graph, const Wanted& wanted, const Visit& visit) {
  constexpr std::uint32_t slice_length = 256;
  auto slices = make_array<list_slice>(most_slices(graph.num_arcs(), slice_length));
  auto counter = make_zeros<std::size_t>(1);
  const slice_queue<slice_length, std::size_t> long_lists{slices.data(), counter.data()};

  for_each_lane(graph.id_bound(), [=] VESPID_DEVICE(group lanes, std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const std::uint32_t degree = i < graph.id_bound() && wanted(v) ? graph.degree(v) : 0;
    start_lists(lanes, long_lists, v, degree > 0 ? tagged_arcs(graph, v, v) : arc_list<vertex_id>{},
                degree, arc_visitor<Visit>{graph, visit});
  });
  for_each_group_counted(
      slices.size(), [=] VESPID_DEVICE() { return *long_lists.counter; },
      [=] VESPID_DEVICE(group lanes, std::size_t s) {
        const auto [v, index] = long_lists.slices[s];
        visit_slice<slice_length>(lanes, tagged_arcs(graph, v, v), graph.degree(v), index,
                                  arc_visitor<Visit>{graph, visit});
      });
}

struct every_vertex {
  VESPID_DEVICE bool operator()(vertex_id /*v*/) const { return true; }
};

template <class Visit>
void for_each_arc(const graph_ref& graph, const Visit& visit) {
  for_each_arc(graph, every_vertex{}, visit);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
