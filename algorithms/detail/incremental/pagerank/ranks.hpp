// What incremental PageRank keeps: each vertex's share, and the sum of the shares that arrive at
// it.
//
// Invariant: arriving[v] is the sum of flow(share[u] * weight) over the arcs from any u to v. Flows
// are integers, so this holds exactly after any number of changes, made in any order. From those
// two numbers follow the rank that a vertex holds and the rank that it is due, which is what one
// more iteration would give it. The difference between the two is the vertex's *residual*. Both
// kinds of rank are in proportion to the true ranks, and sum to about 1.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/incremental/pagerank/report.hpp>
#include <vespid/algorithms/detail/pagerank_walk.hpp>

namespace vespid::detail::inline VESPID_BACKEND::ranking {

/// Rank in fixed point. It wraps round, so a loss is an addition too.
using amount = std::uint64_t;

inline constexpr double amounts_in_one = 0x1p61;

template <class Real>
VESPID_DEVICE amount flow(Real rank) {
  constexpr Real most = 4;
  return static_cast<amount>((rank < most ? rank : most) * static_cast<Real>(amounts_in_one));
}

/// The shares, as floats or as doubles. Only one of the two pointers is not null.
struct shares_ref {
  float* narrow;
  double* wide;

  VESPID_DEVICE double operator[](vertex_id v) const {
    return narrow != nullptr ? narrow[v] : wide[v];
  }
  VESPID_DEVICE void set(vertex_id v, double share) const {
    if (narrow != nullptr) {
      narrow[v] = static_cast<float>(share);
    } else {
      wide[v] = share;
    }
  }
};

struct share_array {
  device_array<float> narrow;
  device_array<double> wide;

  share_array() = default;
  share_array(vertex_id size, bool is_narrow)
      : narrow(make_array<float>(is_narrow ? size : 0)),
        wide(make_array<double>(is_narrow ? 0 : size)) {}

  [[nodiscard]] shares_ref ref() { return {narrow.empty() ? nullptr : narrow.data(), wide.data()}; }
};

struct ranks_ref {
  walk steps;  ///< The walk's jump chances need not sum to 1.
  shares_ref share;
  amount* arriving;
  double damping;
  double jumping;   ///< The rank that a jump of 1 brings.
  dirty_ref dirty;  ///< Marks each vertex whose held or due rank may have changed.

  [[nodiscard]] VESPID_DEVICE double held(vertex_id v) const { return share[v] * steps.divisor(v); }

  [[nodiscard]] VESPID_DEVICE double due(vertex_id v, amount arrived) const {
    return damping / amounts_in_one * static_cast<double>(arrived) + jumping * steps.jump(v);
  }
  [[nodiscard]] VESPID_DEVICE double due(vertex_id v) const { return due(v, arriving[v]); }

  /// The flow that `own_share` sends along the arc in `slot` of `lists`.
  [[nodiscard]] VESPID_DEVICE amount flow_of(double own_share, const graph_ref& lists,
                                             slot_id slot) const {
    return flow(steps.out_weight == nullptr ? own_share : own_share * lists.weight(slot));
  }
};

/// Sums over all vertices, which show how far the ranks are from convergence.
struct rank_totals {
  double residuals = 0;  ///< The differences between the rank held and the rank due.
  double held = 0;
  double due = 0;
  double due_to_sinks = 0;
  double jumps = 0;

  VESPID_HOST_DEVICE rank_totals operator+(const rank_totals& other) const {
    return {residuals + other.residuals, held + other.held, due + other.due,
            due_to_sinks + other.due_to_sinks, jumps + other.jumps};
  }

  /// An upper bound on what an iteration would change in ranks that sum to 1.
  [[nodiscard]] double change() const { return (residuals + std::fabs(due - held)) / held; }

  /// Whether the totals are near 1. If not, sums of flows may have wrapped round, or may be too
  /// coarse.
  [[nodiscard]] bool is_in_range() const {
    return jumps > 0 && held > 0.5 && held < 2 && due > 0.5 && due < 2;
  }
};

/// Also writes the due ranks of the dirty blocks.
inline rank_totals sum_ranks(const ranks_ref& ranks, const dirty_blocks& dirty,
                             device_array<rank_totals>& by_block, double* due_ranks) {
  return sum_by_blocks(dirty, by_block, [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const double held = ranks.held(v);
    const double due = ranks.due(v);
    due_ranks[v] = ranks.steps.graph.contains(v) ? due : no_rank;
    return rank_totals{std::fabs(due - held), held, due, ranks.steps.leaving(v) > 0 ? 0 : due,
                       ranks.steps.jump(v)};
  });
}

}  // namespace vespid::detail::inline VESPID_BACKEND::ranking
