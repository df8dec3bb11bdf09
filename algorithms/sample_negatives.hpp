// Negative sampling for link prediction: for each source, vertices that it has no edge to.
#pragma once

#include <cstdint>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct negative_options {
  std::uint32_t count = 1;  ///< For each source.
  /// What to draw from, such as the items of a bipartite graph. Empty: the graph's vertices.
  std::span<const vertex_id> candidates;
  std::uint64_t seed = 0;  ///< One seed draws the same vertices on every device.
};

namespace detail {
device_array<vertex_id> run_sample_negatives(backend<device_kind::cpu>, const graph& g,
                                             std::span<const vertex_id> sources,
                                             const negative_options& options);
device_array<vertex_id> run_sample_negatives(backend<device_kind::cuda>, const graph& g,
                                             std::span<const vertex_id> sources,
                                             const negative_options& options);
}  // namespace detail

/// A row of `count` independent draws for each source. Each is uniform over the candidates other
/// than the source and its neighbours, or no_vertex if there are none. A source may be any id.
inline device_array<vertex_id> sample_negatives(const graph& g, std::span<const vertex_id> sources,
                                                const negative_options& options = {},
                                                stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_sample_negatives(on, g, sources, options);
  });
}

}  // namespace vespid
