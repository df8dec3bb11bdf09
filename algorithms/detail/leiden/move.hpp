// Local moving: each node goes to the neighbouring community that adds most to modularity, and
// looks again when enough of its neighbours have moved.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/sweep.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct moving_rule {
  static constexpr bool wakes_neighbors = true;

  partition_ref parts;
  volumes_ref<const mass> node_volumes;
  const mass* tolerated_losses = nullptr;  ///< For each node. Null if none is tolerated.

  static VESPID_DEVICE bool may_join(vertex_id /*v*/, vertex_id /*neighbor*/) { return true; }

  [[nodiscard]] VESPID_DEVICE mass tolerated_loss(vertex_id v) const {
    return tolerated_losses == nullptr ? 0 : tolerated_losses[v];
  }

  /// Moves `v`, and returns the gain that it expected. Other nodes of its turn may have spoilt that
  /// gain, so `v` stays awake to look again.
  [[nodiscard]] VESPID_DEVICE std::uint64_t settle(const turn& now, vertex_id v,
                                                   leads_ref leads) const {
    leads.wake(v);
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
  sweep(shared, nodes, moving_rule{communities.ref(), nodes.volumes.view()},
        {tuning::most_move_sweeps, static_cast<std::uint64_t>(least_gain * edge_weight)});
}

/// Sweeps in which a node may also move at a random loss, whose bound falls from sweep to sweep.
/// Where communities are weak, a few of these gain more than dozens of iterations.
inline void anneal(context& shared, const level& nodes, partition& communities) {
  for (unsigned left = tuning::annealing_sweeps; left > 0; --left) {
    const double temperature = tuning::first_temperature * left / tuning::annealing_sweeps;
    const auto losses = tabulate<mass>(
        nodes.size(),
        [temperature, of = nodes.ref(), seed = shared.next_seed()] VESPID_DEVICE(std::size_t v) {
          // By chance alone, a node's weight into a community varies with the root of its degree.
          const double degree = maximum{}(of.lists.degree(static_cast<vertex_id>(v)), 1U);
          const double chance = static_cast<double>(of.volumes[v].mean()) / std::sqrt(degree);
          const double draw = static_cast<double>(mix(seed + v) >> 32) * 0x1p-32;
          return static_cast<mass>(temperature * chance * draw);
        });
    sweep(shared, nodes, moving_rule{communities.ref(), nodes.volumes.view(), losses.data()},
          {.sweeps = 1});
  }
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
