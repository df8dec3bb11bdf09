// Modularity from sums in fixed point, so that all devices agree.
#pragma once

#include <cmath>
#include <cstddef>

#include <vespid/algorithms/detail/leiden/level.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// The modularity of communities that have these volumes, which sum to `total`, and arcs of weight
/// `cut` between them.
inline double modularity(const volume_array& volumes, mass total, mass cut, double resolution) {
  if (total == 0) return 0;
  const auto whole = static_cast<double>(total);
  const mass by_chance =
      reduce(volumes.size(), mass{0}, [whole, of = volumes.view()] VESPID_DEVICE(std::size_t c) {
        const volume own = of[c];
        const auto in = static_cast<double>(own.in);
        return in == 0 ? 0 : static_cast<mass>(static_cast<double>(own.out) * (in / whole));
      });
  return std::fma(-resolution, static_cast<double>(by_chance) / whole,
                  static_cast<double>(total - cut) / whole);
}

/// The modularity of the partition in which each node of a level is a community.
inline double modularity(const level& communities, mass total, double resolution) {
  const level_ref nodes = communities.ref();
  auto cut_array = make_zeros<mass>(nodes.size());
  mass* const cut = cut_array.data();
  for_each_arc(nodes.lists, [=] VESPID_DEVICE(arc a) {
    if (a.source != a.target) atomic_add(cut[a.source], nodes.weight(a.slot));
  });
  const mass all_cuts =
      reduce(nodes.size(), mass{0}, [cut] VESPID_DEVICE(std::size_t v) { return cut[v]; });
  return modularity(communities.volumes, total, all_cuts, resolution);
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
