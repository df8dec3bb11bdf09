// A minimum spanning forest: the lightest edges that keep every component connected. Directions
// are ignored.
#pragma once

#include <vespid/graph/edge_table.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct spanning_forest_options {
  bool maximum = false;  ///< Take the heaviest edges instead.
  bool use_weights = true;
};

struct spanning_forest_result {
  edge_table edges;  ///< In order of source and then target.
  double weight = 0;
  vertex_id trees = 0;  ///< An isolated vertex is one.
};

namespace detail {
spanning_forest_result run_spanning_forest(backend<device_kind::cpu>, const graph& g,
                                           const spanning_forest_options& options);
spanning_forest_result run_spanning_forest(backend<device_kind::cuda>, const graph& g,
                                           const spanning_forest_options& options);
}  // namespace detail

/// Of equally heavy edges it prefers the smaller source and then the smaller target, so every
/// device gives the same forest. Weights may be negative.
inline spanning_forest_result spanning_forest(const graph& g,
                                              const spanning_forest_options& options = {},
                                              stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_spanning_forest(on, g, options); });
}

}  // namespace vespid
