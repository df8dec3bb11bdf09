// Several copies of one graph, seen as one larger graph. A search in each copy then runs in one
// traversal, so that searches of a small or thin graph together fill the device.
#pragma once

#include <cstdint>

#include <vespid/algorithms/detail/frontier/state.hpp>
#include <vespid/graph/detail/arc_list.hpp>

namespace vespid::detail {

/// An id here is called a visit: copy * stride + vertex. The copies share the lists of `one`, whose
/// targets are vertices, so first_id() must be added to a target.
struct disjoint_copies {
  graph_ref one;
  std::uint32_t stride;  ///< A multiple of 32, so that each copy has its own words of a bitmap.
  std::uint32_t copies;

  [[nodiscard]] VESPID_HOST_DEVICE vertex_id id_bound() const { return stride * copies; }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint64_t num_arcs() const {
    return one.num_arcs() * copies;
  }
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id vertex_of(vertex_id visit) const {
    return visit % stride;
  }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t degree(vertex_id visit) const {
    return vertex_of(visit) < one.id_bound() ? one.degree(vertex_of(visit)) : 0;
  }
  [[nodiscard]] VESPID_HOST_DEVICE neighbor_range neighbors(vertex_id visit) const {
    return one.neighbors(vertex_of(visit));
  }
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id target(slot_id slot) const { return one.target(slot); }
  [[nodiscard]] VESPID_HOST_DEVICE bool has_in_edges() const { return one.has_in_edges(); }
  [[nodiscard]] VESPID_HOST_DEVICE disjoint_copies reversed() const {
    return {one.reversed(), stride, copies};
  }
};

/// The first id of the copy that holds an id.
VESPID_HOST_DEVICE inline vertex_id first_id(const graph_ref& /*graph*/, vertex_id /*v*/) {
  return 0;
}
VESPID_HOST_DEVICE inline vertex_id first_id(const disjoint_copies& graph, vertex_id visit) {
  return visit - graph.vertex_of(visit);
}

/// The tag has the first id of the copy, beside the label.
template <class Label>
VESPID_HOST_DEVICE arc_list<labelled<Label>> tagged_arcs(const disjoint_copies& graph,
                                                         vertex_id visit, Label label) {
  return tagged_arcs(graph.one, graph.vertex_of(visit),
                     labelled<Label>{first_id(graph, visit), label});
}

}  // namespace vespid::detail
