// Eigenvector centrality: each value is in proportion to the sum, over the arcs that enter the
// vertex, of the weight times the value at the other end.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct eigenvector_options {
  /// The run has converged once the values miss that equation by no more than this fraction.
  double tolerance = 1e-10;
  std::uint32_t max_iterations = 10'000;  ///< An iteration is a product with the adjacency matrix.
  bool use_weights = true;
};

struct eigenvector_result {
  device_array<double> centrality;  ///< Their squares sum to 1.
  double eigenvalue = 0;
  std::uint32_t iterations = 0;
  bool converged = false;
};

namespace detail {
eigenvector_result run_eigenvector_centrality(backend<device_kind::cpu>, const graph& g,
                                              const eigenvector_options& options);
eigenvector_result run_eigenvector_centrality(backend<device_kind::cuda>, const graph& g,
                                              const eigenvector_options& options);
}  // namespace detail

/// Throws invalid_input for a weight that is negative or infinite, or a directed graph that has
/// edges but no cycle, since all its eigenvalues are 0.
inline eigenvector_result eigenvector_centrality(const graph& g,
                                                 const eigenvector_options& options = {},
                                                 stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_eigenvector_centrality(on, g, options);
  });
}

}  // namespace vespid
