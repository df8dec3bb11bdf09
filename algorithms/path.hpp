// The shortest path between two vertices.
#pragma once

#include <limits>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct path_options {
  bool use_weights = true;
  arc_direction direction = arc_direction::out;  ///< With `both`, directions are ignored.
};

struct path_result {
  device_array<vertex_id> vertices;  ///< From the source to the target. Empty if no path leads.
  double length = std::numeric_limits<double>::infinity();
};

namespace detail {
path_result run_shortest_path(backend<device_kind::cpu>, const graph& g, vertex_id source,
                              vertex_id target, const path_options& options);
path_result run_shortest_path(backend<device_kind::cuda>, const graph& g, vertex_id source,
                              vertex_id target, const path_options& options);
}  // namespace detail

/// Every device gives the same path. Throws invalid_input if an end is not a vertex, or a weight is
/// negative or infinite.
inline path_result shortest_path(const graph& g, vertex_id source, vertex_id target,
                                 const path_options& options = {}, stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_shortest_path(on, g, source, target, options);
  });
}

}  // namespace vespid
