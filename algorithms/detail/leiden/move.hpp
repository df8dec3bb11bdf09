// Local moving: each node goes to the neighbouring community that adds most to modularity, and
// looks again when a neighbour has moved.
#pragma once

#include <cstdint>

#include <vespid/algorithms/detail/leiden/sweep.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct moving_rule {
  static constexpr bool wakes_neighbors = true;

  partition_ref parts;
  volumes_ref<const mass> node_volumes;

  static VESPID_DEVICE bool may_join(vertex_id /*v*/, vertex_id /*neighbor*/) { return true; }

  /// Moves `v`, and returns the gain that it expected. Other nodes of its turn may have spoilt that
  /// gain, so `v` stays awake to look again.
  [[nodiscard]] VESPID_DEVICE std::uint64_t settle(const turn& now, vertex_id v,
                                                   awake_flags awake) const {
    awake.wake(v);
    if (parts.label[v] == v && now.stays(v)) return 0;
    const proposal wish = now.proposal_of(v);
    parts.move(v, node_volumes[v], wish.to);
    return wish.gain;
  }
};

/// Sweeps over the nodes, and ends after a sweep that adds no more modularity than `least_gain`.
inline void move_nodes(context& shared, const level& nodes, partition& communities,
                       double least_gain) {
  const double edge_weight = static_cast<double>(shared.model.total) / 2;
  sweep(shared, nodes, moving_rule{communities.ref(), nodes.volumes.view()}, all_awake(nodes),
        {tuning::most_move_sweeps, static_cast<std::uint64_t>(least_gain * edge_weight)});
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
