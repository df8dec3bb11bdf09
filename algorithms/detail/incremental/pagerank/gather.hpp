// Ways to restore the invariant of ranks.hpp: after a step, and after all shares have changed.
#pragma once

#include <cstddef>
#include <limits>

#include <vespid/algorithms/detail/incremental/pagerank/ranks.hpp>
#include <vespid/algorithms/detail/incremental/step_sources.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>

namespace vespid::detail::inline VESPID_BACKEND::ranking {

/// A vertex keeps its share when its arcs change, so only the changed arcs carry other flows.
inline void follow_arcs(const ranks_ref& ranks, const graph_step& step) {
  for_each(step.arcs, [=] VESPID_DEVICE(std::size_t i) {
    const vertex_id u = source_of(step.keys[i]);
    const vertex_id v = target_of(step.keys[i]);
    const auto carried = [&](double weight, change_kind absent) -> amount {
      if (step.kinds[i] == absent || (ranks.steps.out_weight != nullptr && weight < 0)) return 0;
      return flow(ranks.steps.out_weight == nullptr ? ranks.share[u] : ranks.share[u] * weight);
    };
    atomic_add(ranks.arriving[v], carried(step.weight_after(i), change_kind::erased) -
                                      carried(step.weight_before(i), change_kind::inserted));
    ranks.dirty.mark(u);
    ranks.dirty.mark(v);
  });
}

struct reweighing {
  std::size_t bad = 0;
  std::size_t rescaled = 0;

  VESPID_HOST_DEVICE reweighing operator+(const reweighing& other) const {
    return {bad + other.bad, rescaled + other.rescaled};
  }
};

/// Sums anew the weights that leave the step's sources. Returns false if it meets a negative or
/// infinite weight. Where a sum has more than doubled or halved, the vertex keeps its rank in place
/// of its share, since the old share would give it a rank that is far off.
inline bool reweigh_sources(const ranks_ref& ranks, double* out_weight, const graph_step& step) {
  const graph_ref graph = ranks.steps.graph;
  const device_array<vertex_id> sources = sources_of(step);
  auto old_shares = make_array<double>(sources.size());
  const vertex_id* const source = sources.data();
  double* const before = old_shares.data();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto found = sum_lists<double, reweighing>(
      list_set(graph, sources),
      [=] VESPID_DEVICE(std::size_t, arc a) {
        return graph.weight(a.slot) < 0 ? infinity : graph.weight(a.slot);
      },
      [=] VESPID_DEVICE(std::size_t row, double leaving) {
        const vertex_id v = source[row];
        const double held = ranks.held(v);
        const bool keeps_rank = leaving > 2 * out_weight[v] || 2 * leaving < out_weight[v];
        before[row] = ranks.share[v];
        out_weight[v] = leaving;
        if (keeps_rank) ranks.share.set(v, held / ranks.steps.divisor(v));
        return reweighing{leaving < infinity ? 0U : 1U, keeps_rank ? 1U : 0U};
      });
  if (found.bad > 0 || found.rescaled == 0) return found.bad == 0;

  const flat_lists rescaled = flatten(sources.size(), [=] VESPID_DEVICE(std::size_t row) {
    return before[row] == ranks.share[source[row]] ? 0 : graph.degree(source[row]);
  });
  for_each_item(rescaled, [=] VESPID_DEVICE(std::size_t, std::size_t row, std::uint32_t index) {
    const slot_id slot = graph.first_slot(source[row]) + index;
    atomic_add(ranks.arriving[graph.target(slot)],
               ranks.flow_of(ranks.share[source[row]], graph, slot) -
                   ranks.flow_of(before[row], graph, slot));
    ranks.dirty.mark(graph.target(slot));
  });
  return true;
}

/// What one iteration sums over all vertices.
struct iteration_sums {
  double residuals = 0;
  double due = 0;
  double due_to_sinks = 0;

  VESPID_HOST_DEVICE iteration_sums operator+(const iteration_sums& other) const {
    return {residuals + other.residuals, due + other.due, due_to_sinks + other.due_to_sinks};
  }
};

/// Takes what arrives at a vertex, and writes its share for the iteration after.
struct look_ahead {
  ranks_ref ranks;
  shares_ref next;

  VESPID_DEVICE iteration_sums operator()(std::size_t i, amount arrived) const {
    const auto v = static_cast<vertex_id>(i);
    const double due = ranks.due(v, arrived);
    const iteration_sums own{std::fabs(due - ranks.held(v)), due,
                             ranks.steps.leaving(v) > 0 ? 0 : due};
    // Dividing floats is much faster than dividing doubles.
    const double divisor = ranks.steps.divisor(v);
    next.set(v, next.narrow != nullptr ? static_cast<float>(due) / static_cast<float>(divisor)
                                       : due / divisor);
    ranks.arriving[v] = arrived;
    return own;
  }
};

/// One iteration. `incoming` is the transposed graph.
inline iteration_sums pull_all(const ranks_ref& ranks, const list_set& incoming, shares_ref next) {
  if (const float* const share = ranks.share.narrow) {
    return sum_lists<amount, iteration_sums>(
        incoming, [share] VESPID_DEVICE(std::size_t, arc a) { return flow(share[a.target]); },
        look_ahead{ranks, next});
  }
  return sum_lists<amount, iteration_sums>(
      incoming,
      [ranks, lists = incoming.ref().graph] VESPID_DEVICE(std::size_t, arc a) {
        return ranks.flow_of(ranks.share.wide[a.target], lists, a.slot);
      },
      look_ahead{ranks, next});
}

}  // namespace vespid::detail::inline VESPID_BACKEND::ranking
