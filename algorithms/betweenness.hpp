// Betweenness: for each vertex, the sum over pairs of other vertices of the share of their shortest
// paths that pass through it. Paths are measured in arcs, so weights are ignored. In an undirected
// graph a pair counts once.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct betweenness_options {
  /// Estimate from this many sources, drawn without repeats. If unset, or no fewer than the
  /// vertices, the values are exact.
  std::optional<vertex_id> samples;
  std::uint64_t seed = 0;  ///< One seed draws the same sources on every device.
};

struct betweenness_result {
  device_array<double> centrality;  ///< An estimate is scaled up to all sources.
  std::vector<vertex_id> sources;   ///< The vertices that were searched from.
};

namespace detail {
betweenness_result run_betweenness(backend<device_kind::cpu>, const graph& g,
                                   const betweenness_options& options);
betweenness_result run_betweenness(backend<device_kind::cuda>, const graph& g,
                                   const betweenness_options& options);
}  // namespace detail

/// Throws invalid_input if `samples` is 0.
inline betweenness_result betweenness(const graph& g, const betweenness_options& options = {},
                                      stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_betweenness(on, g, options); });
}

}  // namespace vespid
