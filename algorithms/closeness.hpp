// Closeness and harmonic centrality: how near the other vertices are to each vertex.
#pragma once

#include <optional>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct closeness_options {
  /// Measure only these; the others get 0. Each vertex costs a search of the graph.
  std::optional<std::span<const vertex_id>> vertices;
  /// With `in`, distances are those of the paths that end at the vertex, as NetworkX has them.
  arc_direction direction = arc_direction::in;
  bool use_weights = true;
};

struct closeness_result {
  /// 1 over the mean distance of the other vertices that are reached, times their share of all the
  /// others (Wasserman and Faust, 1994). It is 0 if their distances sum to 0.
  device_array<double> centrality;
  device_array<double> harmonic;    ///< The sum of 1 over each distance that is above 0.
  device_array<vertex_id> reached;  ///< How many vertices a path joins to this one, with itself.
};

namespace detail {
closeness_result run_closeness(backend<device_kind::cpu>, const graph& g,
                               const closeness_options& options);
closeness_result run_closeness(backend<device_kind::cuda>, const graph& g,
                               const closeness_options& options);
}  // namespace detail

/// Throws invalid_input for an id that is not a vertex, or a weight that is negative or infinite.
inline closeness_result closeness(const graph& g, const closeness_options& options = {},
                                  stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_closeness(on, g, options); });
}

}  // namespace vespid
