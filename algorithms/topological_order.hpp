// An order of the vertices in which every arc leads forwards.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct topological_result {
  device_array<vertex_id> order;  ///< The vertices by generation, and within one by id.
  /// The number of arcs of the longest path that ends at each vertex; no_vertex for an erased one.
  device_array<std::uint32_t> generation;
  std::uint32_t generations = 0;
};

namespace detail {
topological_result run_topological_order(backend<device_kind::cpu>, const graph& g);
topological_result run_topological_order(backend<device_kind::cuda>, const graph& g);
}  // namespace detail

/// Throws invalid_input if the graph is undirected, or has a cycle, of which it names an edge.
inline topological_result topological_order(const graph& g, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_topological_order(on, g); });
}

}  // namespace vespid
