// Refinement: rebuilds each community from single nodes, as pieces that are surely connected.
//
// Only a node that is still alone may move, only to a piece that it has an arc into, and only if
// that piece's representative, whose id is its label, stays. So no piece ever loses a member that
// connects another member to it.
#pragma once

#include <cstdint>

#include <vespid/algorithms/detail/leiden/sweep.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct refining_rule {
  static constexpr bool wakes_neighbors = false;

  partition_ref parts;
  volumes_ref<const mass> node_volumes;
  const vertex_id* community;

  [[nodiscard]] VESPID_DEVICE bool may_join(vertex_id v, vertex_id neighbor) const {
    return community[v] == community[neighbor];
  }

  static VESPID_DEVICE mass tolerated_loss(vertex_id /*v*/) { return 0; }

  /// A node whose chosen representative means to leave stays alone on this level.
  [[nodiscard]] VESPID_DEVICE std::uint64_t settle(const turn& now, vertex_id v,
                                                   leads_ref leads) const {
    const vertex_id representative = now.proposal_of(v).to;
    if (now.stays(v) || !now.stays(representative)) return 0;
    parts.move(v, node_volumes[v], representative);
    leads.put_to_sleep(representative);
    return now.proposal_of(v).gain;
  }
};

inline partition refine(context& shared, const level& nodes, const partition& communities) {
  partition pieces = singletons(nodes);
  sweep(shared, nodes, refining_rule{pieces.ref(), nodes.volumes.view(), communities.label.data()},
        {.sweeps = 1});
  return pieces;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
