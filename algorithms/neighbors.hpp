// Reads the neighbours and the edges of given vertices, and the values of given pairs.
#pragma once

#include <cstdint>
#include <span>

#include <vespid/graph/edge_table.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

/// The neighbours of the i-th vertex are those from offsets[i] up to offsets[i + 1], ascending.
struct neighbor_lists {
  device_array<std::uint64_t> offsets;
  device_array<vertex_id> neighbors;
};

namespace detail {
neighbor_lists run_neighbors(backend<device_kind::cpu>, const graph& g,
                             std::span<const vertex_id> vertices, arc_direction direction);
neighbor_lists run_neighbors(backend<device_kind::cuda>, const graph& g,
                             std::span<const vertex_id> vertices, arc_direction direction);
edge_table run_edges_at(backend<device_kind::cpu>, const graph& g,
                        std::span<const vertex_id> vertices, arc_direction direction);
edge_table run_edges_at(backend<device_kind::cuda>, const graph& g,
                        std::span<const vertex_id> vertices, arc_direction direction);
edge_table run_find_edges(backend<device_kind::cpu>, const graph& g,
                          std::span<const vertex_id> sources, std::span<const vertex_id> targets);
edge_table run_find_edges(backend<device_kind::cuda>, const graph& g,
                          std::span<const vertex_id> sources, std::span<const vertex_id> targets);
}  // namespace detail

/// With `both`, a neighbour that has arcs both ways comes once. Throws invalid_input if an id is
/// not a vertex.
inline neighbor_lists neighbors(const graph& g, std::span<const vertex_id> vertices,
                                arc_direction direction = arc_direction::out, stream work = {}) {
  return detail::dispatch(
      g.device(), work, [&](auto on) { return detail::run_neighbors(on, g, vertices, direction); });
}

/// The edges at each of `vertices` in turn, by their other ends; with `both`, those that leave and
/// then those that enter, with a loop once. In an undirected graph the given vertex is the source.
/// Throws invalid_input if an id is not a vertex.
inline edge_table edges_at(const graph& g, std::span<const vertex_id> vertices,
                           arc_direction direction = arc_direction::out, stream work = {}) {
  return detail::dispatch(
      g.device(), work, [&](auto on) { return detail::run_edges_at(on, g, vertices, direction); });
}

/// A row for each pair. Throws invalid_input, naming the pair, if one is not an edge.
inline edge_table find_edges(const graph& g, std::span<const vertex_id> sources,
                             std::span<const vertex_id> targets, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_find_edges(on, g, sources, targets); });
}

}  // namespace vespid
