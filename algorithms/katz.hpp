// Katz centrality: the walks that end at each vertex, one of k arcs counting alpha^k times the
// product of its weights. It solves  x = alpha * transpose(A) * x + 1.
#pragma once

#include <cstdint>
#include <optional>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct katz_options {
  /// The sum is finite only if alpha is below 1 over the greatest eigenvalue of A. Unset: 1 / (1 +
  /// W), where W is the greatest weight that enters a vertex, which is always low enough; or 0.9 /
  /// W, if only that converges.
  std::optional<double> alpha;
  /// The run has converged once an iteration changes the values by no more than this fraction of
  /// their sum.
  double tolerance = 1e-9;
  /// An iteration is a product with A. Each method and each alpha that is tried may take this many.
  std::uint32_t max_iterations = 1000;
  bool use_weights = true;
};

struct katz_result {
  device_array<double> centrality;  ///< At least 1; 0 for an erased vertex.
  double alpha = 0;
  std::uint32_t iterations = 0;  ///< The iterations that led to these values.
  bool converged = false;
};

namespace detail {
katz_result run_katz(backend<device_kind::cpu>, const graph& g, const katz_options& options);
katz_result run_katz(backend<device_kind::cuda>, const graph& g, const katz_options& options);
}  // namespace detail

/// Throws invalid_input for a bad option, a weight that is negative or infinite, or an alpha so
/// large that the values overflow.
inline katz_result katz(const graph& g, const katz_options& options = {}, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_katz(on, g, options); });
}

}  // namespace vespid
