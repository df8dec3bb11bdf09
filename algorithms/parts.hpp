// The parts of a graph that algorithms find, as graphs of their own.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <vespid/algorithms/subgraph.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct ego_options {
  std::uint32_t radius = 1;  ///< In arcs.
  arc_direction direction = arc_direction::out;
};

namespace detail {
subgraph run_ego_graph(backend<device_kind::cpu>, const graph& g,
                       std::span<const vertex_id> centers, const ego_options& options,
                       subgraph_ids ids);
subgraph run_ego_graph(backend<device_kind::cuda>, const graph& g,
                       std::span<const vertex_id> centers, const ego_options& options,
                       subgraph_ids ids);
subgraph run_largest_component(backend<device_kind::cpu>, const graph& g, bool strong,
                               subgraph_ids ids);
subgraph run_largest_component(backend<device_kind::cuda>, const graph& g, bool strong,
                               subgraph_ids ids);
subgraph run_k_core(backend<device_kind::cpu>, const graph& g, std::optional<std::uint32_t> k,
                    subgraph_ids ids);
subgraph run_k_core(backend<device_kind::cuda>, const graph& g, std::optional<std::uint32_t> k,
                    subgraph_ids ids);
subgraph run_k_truss(backend<device_kind::cpu>, const graph& g, std::optional<std::uint32_t> k,
                     subgraph_ids ids);
subgraph run_k_truss(backend<device_kind::cuda>, const graph& g, std::optional<std::uint32_t> k,
                     subgraph_ids ids);
}  // namespace detail

/// The vertices within the radius of any of `centers`, and the edges between them. Throws
/// invalid_input if a centre is not a vertex.
inline subgraph ego_graph(const graph& g, std::span<const vertex_id> centers,
                          const ego_options& options = {}, subgraph_ids ids = subgraph_ids::same,
                          stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_ego_graph(on, g, centers, options, ids);
  });
}

/// Of equally large components, the one with the smallest vertex. Directions count only if
/// `strong`.
inline subgraph largest_component(const graph& g, bool strong = false,
                                  subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(
      g.device(), work, [&](auto on) { return detail::run_largest_component(on, g, strong, ids); });
}

/// The vertices whose core number is at least k, or else the greatest, and the edges between them.
inline subgraph k_core(const graph& g, std::optional<std::uint32_t> k = {},
                       subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_k_core(on, g, k, ids); });
}

/// The edges whose truss number is at least k, or else the greatest, and their ends.
inline subgraph k_truss(const graph& g, std::optional<std::uint32_t> k = {},
                        subgraph_ids ids = subgraph_ids::same, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_k_truss(on, g, k, ids); });
}

}  // namespace vespid
