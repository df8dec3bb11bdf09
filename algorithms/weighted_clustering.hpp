// Clustering coefficients in which a triangle counts by the geometric mean of its weights, each
// over the greatest weight (Onnela and others, 2005), and by its directions (Fagiolo, 2007). These
// are NetworkX's coefficients. Loops are ignored.
#pragma once

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct weighted_clustering_options {
  bool use_weights = true;
};

namespace detail {
device_array<double> run_weighted_clustering(backend<device_kind::cpu>, const graph& g,
                                             const weighted_clustering_options& options);
device_array<double> run_weighted_clustering(backend<device_kind::cuda>, const graph& g,
                                             const weighted_clustering_options& options);
}  // namespace detail

/// 0 for a vertex in no triangle. Throws invalid_input for a weight that is negative or infinite.
inline device_array<double> weighted_clustering(const graph& g,
                                                const weighted_clustering_options& options = {},
                                                stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_weighted_clustering(on, g, options); });
}

}  // namespace vespid
