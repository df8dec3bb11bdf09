// Disjoint sets that any number of threads may join at once.
// Invariant: parent[v] <= v, so links cannot form a cycle, and a root is its set's smallest id.
#pragma once

#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/atomic.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct union_find {
  static constexpr unsigned cached_hops = 256;

  vertex_id* parent;

  /// Finds the root, with path halving. While other threads join sets, the search may stop at a
  /// former root: it reads from the cache, since otherwise all threads would queue at the root of
  /// the largest set. On a long path it reads afresh, to gain from what other threads have halved.
  [[nodiscard]] VESPID_DEVICE vertex_id root_of(vertex_id v) const {
    vertex_id above = load_cached(parent[v]);
    for (unsigned hops = 0; above != v; ++hops) {
      const vertex_id higher =
          hops < cached_hops ? load_cached(parent[above]) : atomic_load(parent[above]);
      if (higher == above) break;
      atomic_store(parent[v], higher);
      v = above;
      above = higher;
    }
    return above;
  }

  /// Returns whether this call merged two different sets.
  // NOLINTNEXTLINE(modernize-use-nodiscard): few callers need to know.
  VESPID_DEVICE bool join(vertex_id u, vertex_id v) const {
    for (u = root_of(u), v = root_of(v); u != v;) {
      vertex_id& larger = u < v ? v : u;
      const vertex_id seen = atomic_compare_exchange(parent[larger], larger, u < v ? u : v);
      if (seen == larger) return true;
      larger = seen;
    }
    return false;
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
