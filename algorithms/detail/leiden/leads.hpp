// Which nodes are awake, and so choose a part in their next turn.
//
// A node that stays in its part sleeps, and records its *lead*: how much better that part is than
// the next best. Each neighbour that moves takes the weight of their edge off the lead, and the
// node wakes when none is left. So a hub does not read its list again for every leaf that moves.
#pragma once

#include <cstdint>

#include <vespid/algorithms/detail/leiden/level.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct leads_ref {
  static constexpr std::int32_t awake = -1;
  /// Leads are in units of 2^unit_bits, so that the weight of any list fits in 32 bits.
  static constexpr int unit_bits = mass_bits - 29;

  std::int32_t* leads;

  [[nodiscard]] VESPID_DEVICE bool is_awake(vertex_id v) const { return leads[v] < 0; }
  VESPID_DEVICE void wake(vertex_id v) const { atomic_store(leads[v], awake); }
  VESPID_DEVICE void put_to_sleep(vertex_id v, mass lead = 0) const {
    atomic_store(leads[v], static_cast<std::int32_t>(lead >> unit_bits));
  }

  /// While nodes move, leads only fall. So who ends up awake does not depend on the order of these
  /// calls, nor on how old the cached value is.
  VESPID_DEVICE void shorten(vertex_id v, mass weight) const {
    if (load_cached(leads[v]) < 0) return;
    const mass rounded_up = (weight + (mass{1} << unit_bits) - 1) >> unit_bits;
    atomic_add(leads[v], static_cast<std::int32_t>(-rounded_up));
  }
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
