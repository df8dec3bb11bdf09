// One step from a frontier, driven by the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Calls follow(arc) for each arc that leaves `frontier`, which is on the device. Returns the
/// targets of the arcs for which it gave true: each once, in no fixed order.
template <class Follow>
device_array<vertex_id> advance_frontier(const graph_ref& graph,
                                         std::span<const vertex_id> frontier,
                                         const Follow& follow) {
  auto bits = make_zeros<std::uint32_t>(divide_up(graph.id_bound(), 32U));
  auto targets =
      make_array<vertex_id>(minimum{}(std::uint64_t{graph.id_bound()}, graph.num_arcs()));
  auto count = make_zeros<vertex_id>(1);
  sum_lists<nothing>(
      list_set(graph, frontier),
      [follow, listed = bits.data(), out = targets.data(), end = count.data()]
      VESPID_DEVICE(std::size_t, arc a) {
        const std::uint32_t bit = 1U << a.target % 32;
        if (follow(a) && (atomic_or(listed[a.target / 32], bit) & bit) == 0) {
          out[add_together(*end, 1)] = a.target;
        }
        return nothing{};
      },
      [] VESPID_DEVICE(std::size_t, nothing) {});
  return {this_device(), std::span<const vertex_id>(targets.data(), read_back(count.data()))};
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
