// Jaccard similarity: the neighbours that two vertices share, over those that either has.
#pragma once

#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

namespace detail {
device_array<double> run_jaccard(backend<device_kind::cpu>, const graph& g,
                                 std::span<const vertex_id> first,
                                 std::span<const vertex_id> second);
device_array<double> run_jaccard(backend<device_kind::cuda>, const graph& g,
                                 std::span<const vertex_id> first,
                                 std::span<const vertex_id> second);
}  // namespace detail

/// The similarity of each pair first[i], second[i]; 0 if neither has a neighbour. Neighbours are
/// the targets of a vertex's arcs, so a loop makes a vertex its own neighbour. Throws invalid_input
/// if a vertex is not in `g`.
inline device_array<double> jaccard(const graph& g, std::span<const vertex_id> first,
                                    std::span<const vertex_id> second, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_jaccard(on, g, first, second); });
}

}  // namespace vespid
