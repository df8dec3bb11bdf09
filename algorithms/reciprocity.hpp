// Reciprocity: the share of a directed graph's arcs that have an opposite.
#pragma once

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct reciprocity_result {
  double overall = 0;  ///< A loop counts as an arc without an opposite. 0 if there are no arcs.
  /// The same share of the arcs that leave or enter each vertex, where a loop is its own opposite,
  /// as in NetworkX. 0 for a vertex without arcs.
  device_array<double> at_vertex;
};

namespace detail {
reciprocity_result run_reciprocity(backend<device_kind::cpu>, const graph& g);
reciprocity_result run_reciprocity(backend<device_kind::cuda>, const graph& g);
}  // namespace detail

/// Throws invalid_input if the graph is undirected.
inline reciprocity_result reciprocity(const graph& g, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_reciprocity(on, g); });
}

}  // namespace vespid
