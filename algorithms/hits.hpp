// Hubs and authorities (Kleinberg, 1999): a good hub has arcs to good authorities, and a good
// authority has arcs from good hubs.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct hits_options {
  /// The run has converged once an iteration would change the authorities by no more than this
  /// fraction.
  double tolerance = 1e-10;
  std::uint32_t max_iterations = 10'000;  ///< An iteration goes along the arcs and back.
  bool use_weights = true;
};

/// Each array sums to 1, unless no edge has any weight.
struct hits_result {
  device_array<double> hub;
  device_array<double> authority;
  std::uint32_t iterations = 0;
  bool converged = false;
};

namespace detail {
hits_result run_hits(backend<device_kind::cpu>, const graph& g, const hits_options& options);
hits_result run_hits(backend<device_kind::cuda>, const graph& g, const hits_options& options);
}  // namespace detail

/// Throws invalid_input for a weight that is negative or infinite.
inline hits_result hits(const graph& g, const hits_options& options = {}, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_hits(on, g, options); });
}

}  // namespace vespid
