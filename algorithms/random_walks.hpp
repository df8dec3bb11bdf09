// Random walks: uniform, by weight, and with the bias of node2vec (Grover and Leskovec, KDD 2016).
#pragma once

#include <cstdint>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct walk_options {
  std::uint32_t steps = 10;
  bool use_weights = false;  ///< If true, an arc is taken in proportion to its weight.
  /// Divides the odds of a step back to the previous vertex. From 0.01 to 100.
  double p = 1;
  /// Divides the odds of a step to a vertex that the previous one has no arc to. From 0.01 to 100.
  double q = 1;
  std::uint64_t seed = 0;  ///< One seed draws the same walks on every device.
};

namespace detail {
device_array<vertex_id> run_random_walks(backend<device_kind::cpu>, const graph& g,
                                         std::span<const vertex_id> starts,
                                         const walk_options& options);
device_array<vertex_id> run_random_walks(backend<device_kind::cuda>, const graph& g,
                                         std::span<const vertex_id> starts,
                                         const walk_options& options);
}  // namespace detail

/// A row of steps + 1 vertices for each start, beginning with that start. A walk that has no arc to
/// take ends, and the rest of its row is no_vertex. Throws invalid_input if a start is not in `g`,
/// or if weights are used and one is negative or infinite.
inline device_array<vertex_id> random_walks(const graph& g, std::span<const vertex_id> starts,
                                            const walk_options& options = {}, stream work = {}) {
  return detail::dispatch(
      g.device(), work, [&](auto on) { return detail::run_random_walks(on, g, starts, options); });
}

}  // namespace vespid
