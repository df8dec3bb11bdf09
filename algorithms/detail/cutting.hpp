// Builds a graph from some of another's vertices and edges.
#pragma once

#include <cstdint>
#include <optional>

#include <vespid/algorithms/detail/edge_slots.hpp>
#include <vespid/algorithms/subgraph.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// What a new graph does not take from the old one.
struct cut_rules {
  subgraph_ids ids = subgraph_ids::same;
  bool ignores_directions = false;
  std::optional<on_duplicate> duplicates = on_duplicate::replace;
};

/// `marks` has a byte for each id: not 0 for the vertices to keep, among them all ends of `edges`.
subgraph build_part(const graph& g, const device_array<std::uint8_t>& marks, edge_table edges,
                    const cut_rules& rules);

/// The marked vertices and the edges between them.
subgraph cut_vertices(const graph& g, const device_array<std::uint8_t>& marks, subgraph_ids ids);
/// The edges and their ends.
subgraph cut_edges(const graph& g, edge_table edges, subgraph_ids ids);

/// A mark for each vertex that `keeps` accepts.
template <class Keeps>
device_array<std::uint8_t> mark_vertices(const graph& g, const Keeps& keeps) {
  return tabulate<std::uint8_t>(g.id_bound(),
                                [keeps, graph = g.ref()] VESPID_DEVICE(std::size_t i) {
                                  const auto v = static_cast<vertex_id>(i);
                                  return static_cast<std::uint8_t>(graph.contains(v) && keeps(v));
                                });
}

/// The edges that keeps(arc) accepts, and their ends.
template <class Keeps>
subgraph cut_edges_if(const graph& g, const Keeps& keeps, subgraph_ids ids) {
  edge_table edges = with_values(g, edges_if(g.ref(), every_vertex{}, keeps));
  return cut_edges(g, std::move(edges), ids);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
