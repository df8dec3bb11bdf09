// Parts of a graph as graphs of their own, on the same device, with its weights and columns.
#pragma once

#include <cstdint>
#include <span>

#include <vespid/graph/column_filter.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

enum class subgraph_ids : std::uint8_t {
  same,       ///< Each vertex keeps its id, and those that are left out are erased.
  from_zero,  ///< The vertices are numbered again, in order, so that results have no gaps.
};

struct subgraph {
  vespid::graph graph;
  device_array<vertex_id> vertices;  ///< The ids that they have in the whole graph, ascending.
};

namespace detail {
subgraph run_induced_subgraph(backend<device_kind::cpu>, const graph& g,
                              std::span<const vertex_id> vertices, subgraph_ids ids);
subgraph run_induced_subgraph(backend<device_kind::cuda>, const graph& g,
                              std::span<const vertex_id> vertices, subgraph_ids ids);
subgraph run_vertices_where(backend<device_kind::cpu>, const graph& g,
                            std::span<const column_filter> filters, subgraph_ids ids);
subgraph run_vertices_where(backend<device_kind::cuda>, const graph& g,
                            std::span<const column_filter> filters, subgraph_ids ids);
subgraph run_edge_subgraph(backend<device_kind::cpu>, const graph& g,
                           std::span<const std::uint8_t> mask, subgraph_ids ids);
subgraph run_edge_subgraph(backend<device_kind::cuda>, const graph& g,
                           std::span<const std::uint8_t> mask, subgraph_ids ids);
subgraph run_pair_subgraph(backend<device_kind::cpu>, const graph& g,
                           std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                           subgraph_ids ids);
subgraph run_pair_subgraph(backend<device_kind::cuda>, const graph& g,
                           std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                           subgraph_ids ids);
subgraph run_edges_where(backend<device_kind::cpu>, const graph& g,
                         std::span<const column_filter> filters, subgraph_ids ids);
subgraph run_edges_where(backend<device_kind::cuda>, const graph& g,
                         std::span<const column_filter> filters, subgraph_ids ids);
}  // namespace detail

/// These vertices, and the edges between them. Throws invalid_input if an id is not a vertex.
inline subgraph induced_subgraph(const graph& g, std::span<const vertex_id> vertices,
                                 subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_induced_subgraph(on, g, vertices, ids);
  });
}

/// The vertices whose own columns pass all the filters, and the edges between them.
inline subgraph vertices_where(const graph& g, std::span<const column_filter> filters,
                               subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_vertices_where(on, g, filters, ids); });
}

/// The edges whose byte in `mask` is not 0, and their ends. The mask has an entry for each edge, in
/// order of source and target, with source <= target if undirected; or one for each arc of
/// to_coo().
inline subgraph edge_subgraph(const graph& g, std::span<const std::uint8_t> mask,
                              subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_edge_subgraph(on, g, mask, ids); });
}

/// The edges of these pairs, and their ends. Throws invalid_input if a pair is not an edge.
inline subgraph pair_subgraph(const graph& g, std::span<const vertex_id> sources,
                              std::span<const vertex_id> targets,
                              subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_pair_subgraph(on, g, sources, targets, ids);
  });
}

/// The edges whose values pass all the filters, and their ends.
inline subgraph edges_where(const graph& g, std::span<const column_filter> filters,
                            subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_edges_where(on, g, filters, ids); });
}

}  // namespace vespid
