// Modularity from sums in fixed point, so that all devices agree.
#pragma once

#include <cmath>
#include <cstddef>

#include <vespid/algorithms/detail/leiden/partition.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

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

inline double modularity(const level_ref& nodes, const partition& communities, mass total,
                         double resolution) {
  const mass cut = sum_lists<mass, mass>(
      list_set(nodes.lists),
      [nodes, label = communities.label.data()] VESPID_DEVICE(std::size_t, arc a) {
        return label[a.source] == label[a.target] ? 0 : nodes.weight(a.slot);
      },
      [] VESPID_DEVICE(std::size_t, mass leaving) { return leaving; });
  return modularity(communities.volumes, total, cut, resolution);
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
