// A vertex's eccentricity is its distance to the farthest vertex that it reaches.
#pragma once

#include <optional>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct eccentricity_options {
  /// Measure only these; the others get 0. Each vertex costs a search of the graph.
  std::optional<std::span<const vertex_id>> vertices;
  arc_direction direction = arc_direction::out;
  bool use_weights = true;
};

struct eccentricity_result {
  device_array<double> eccentricity;
  // These three are of the vertices that were measured.
  double radius = 0;        ///< The least eccentricity.
  double diameter = 0;      ///< The greatest.
  bool reaches_all = true;  ///< Whether each of them reaches every vertex.
};

namespace detail {
eccentricity_result run_eccentricity(backend<device_kind::cpu>, const graph& g,
                                     const eccentricity_options& options);
eccentricity_result run_eccentricity(backend<device_kind::cuda>, const graph& g,
                                     const eccentricity_options& options);
}  // namespace detail

/// Throws invalid_input for an id that is not a vertex, or a weight that is negative or infinite.
inline eccentricity_result eccentricity(const graph& g, const eccentricity_options& options = {},
                                        stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_eccentricity(on, g, options); });
}

}  // namespace vespid
