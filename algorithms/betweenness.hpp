// Betweenness: for each vertex or edge, the sum over pairs of other vertices of the share of their
// shortest paths that pass through it. In an undirected graph a pair counts once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct betweenness_options {
  /// Estimate from this many sources, drawn without repeats. If unset, or no fewer than the
  /// vertices, the values are exact.
  std::optional<vertex_id> samples;
  std::uint64_t seed = 0;  ///< One seed draws the same sources on every device.
  /// Whether paths are measured by their weights, and not in arcs. Two paths tie only if their
  /// rounded sums are equal.
  bool use_weights = false;
  /// Estimate from these sources, in place of `samples`.
  std::optional<std::span<const vertex_id>> sources;
};

struct betweenness_result {
  device_array<double> centrality;  ///< An estimate is scaled up to all sources.
  std::vector<vertex_id> sources;   ///< The vertices that were searched from.
};

/// An entry for each edge, in order of source and then target. An undirected one has source <=
/// target.
struct edge_betweenness_result {
  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
  device_array<double> centrality;
  std::vector<vertex_id> searched;  ///< The vertices that were searched from.
};

namespace detail {
betweenness_result run_betweenness(backend<device_kind::cpu>, const graph& g,
                                   const betweenness_options& options);
betweenness_result run_betweenness(backend<device_kind::cuda>, const graph& g,
                                   const betweenness_options& options);
edge_betweenness_result run_edge_betweenness(backend<device_kind::cpu>, const graph& g,
                                             const betweenness_options& options);
edge_betweenness_result run_edge_betweenness(backend<device_kind::cuda>, const graph& g,
                                             const betweenness_options& options);
}  // namespace detail

/// Throws invalid_input if there are no sources to estimate from, or a weight in use is negative,
/// infinite, or adds nothing to a shortest path.
inline betweenness_result betweenness(const graph& g, const betweenness_options& options = {},
                                      stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_betweenness(on, g, options); });
}

/// The same for edges. The path that is just the edge counts too.
inline edge_betweenness_result edge_betweenness(const graph& g,
                                                const betweenness_options& options = {},
                                                stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_edge_betweenness(on, g, options); });
}

}  // namespace vespid
