// Breadth-first search: the least number of arcs from a source to each vertex.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

/// The depth of a vertex that no path reaches.
inline constexpr std::uint32_t unreached = ~std::uint32_t{0};

struct bfs_options {
  bool parents = false;
  std::uint32_t max_depth = unreached;  ///< Vertices that lie deeper are left unreached.
  /// With `in` the search goes against the arcs, and so finds the paths that lead to a source.
  arc_direction direction = arc_direction::out;
};

struct bfs_result {
  device_array<std::uint32_t> depth;
  /// Empty unless asked for. A vertex's parent is the smallest vertex one level up with an arc to
  /// it; a source is its own parent, and an unreached vertex has no_vertex.
  device_array<vertex_id> parent;
};

namespace detail {
bfs_result run_bfs(backend<device_kind::cpu>, const graph& g, std::span<const vertex_id> sources,
                   const bfs_options& options);
bfs_result run_bfs(backend<device_kind::cuda>, const graph& g, std::span<const vertex_id> sources,
                   const bfs_options& options);
}  // namespace detail

/// Depths from the nearest of `sources`. Throws invalid_input if a source is not a vertex of `g`.
inline bfs_result bfs(const graph& g, std::span<const vertex_id> sources,
                      const bfs_options& options = {}, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_bfs(on, g, sources, options); });
}

inline bfs_result bfs(const graph& g, std::initializer_list<vertex_id> sources,
                      const bfs_options& options = {}, stream work = {}) {
  return bfs(g, std::span(sources), options, work);
}

inline bfs_result bfs(const graph& g, vertex_id source, const bfs_options& options = {},
                      stream work = {}) {
  return bfs(g, std::span(&source, 1), options, work);
}

}  // namespace vespid
