// Shortest paths: the least total weight from a source to each vertex.
#pragma once

#include <initializer_list>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct shortest_paths_options {
  bool parents = false;
  /// With `in` the search goes against the arcs, and so finds the paths that lead to a source.
  arc_direction direction = arc_direction::out;
};

struct shortest_paths_result {
  device_array<double> distance;  ///< Infinity where no path leads.
  /// Empty unless asked for. A vertex's parent comes just before it on a shortest path; a source is
  /// its own parent, and an unreached vertex has no_vertex. Every device gives the same tree.
  device_array<vertex_id> parent;
};

namespace detail {
shortest_paths_result run_shortest_paths(backend<device_kind::cpu>, const graph& g,
                                         std::span<const vertex_id> sources,
                                         const shortest_paths_options& options);
shortest_paths_result run_shortest_paths(backend<device_kind::cuda>, const graph& g,
                                         std::span<const vertex_id> sources,
                                         const shortest_paths_options& options);
}  // namespace detail

/// Distances from the nearest of `sources`. Without weights, every edge weighs 1. Throws
/// invalid_input if a source is not a vertex, or a weight is negative or infinite.
inline shortest_paths_result shortest_paths(const graph& g, std::span<const vertex_id> sources,
                                            const shortest_paths_options& options = {},
                                            stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_shortest_paths(on, g, sources, options);
  });
}

inline shortest_paths_result shortest_paths(const graph& g,
                                            std::initializer_list<vertex_id> sources,
                                            const shortest_paths_options& options = {},
                                            stream work = {}) {
  return shortest_paths(g, std::span(sources), options, work);
}

inline shortest_paths_result shortest_paths(const graph& g, vertex_id source,
                                            const shortest_paths_options& options = {},
                                            stream work = {}) {
  return shortest_paths(g, std::span(&source, 1), options, work);
}

}  // namespace vespid
