// The diameter: the greatest distance between two vertices that a path joins.
#pragma once

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct diameter_options {
  arc_direction direction = arc_direction::out;  ///< With `both`, directions are ignored.
  bool use_weights = true;
};

struct diameter_result {
  double diameter = 0;
  vertex_id source = no_vertex;  ///< The ends of a shortest path of that length, if there are
  vertex_id target = no_vertex;  ///< vertices.
  bool reaches_all = true;       ///< Whether every vertex reaches every other.
  vertex_id searches = 0;        ///< How many vertices had to be searched from.
};

namespace detail {
diameter_result run_diameter(backend<device_kind::cpu>, const graph& g,
                             const diameter_options& options);
diameter_result run_diameter(backend<device_kind::cuda>, const graph& g,
                             const diameter_options& options);
}  // namespace detail

/// Throws invalid_input for a weight that is negative or infinite.
inline diameter_result diameter(const graph& g, const diameter_options& options = {},
                                stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_diameter(on, g, options); });
}

}  // namespace vespid
