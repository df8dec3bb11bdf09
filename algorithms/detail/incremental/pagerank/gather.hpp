// Ways to restore the invariant of ranks.hpp: after a step, and after all shares have changed.
#pragma once

#include <cstddef>
#include <limits>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/detail/incremental/pagerank/ranks.hpp>
#include <vespid/algorithms/detail/incremental/vertex_marks.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail::inline VESPID_BACKEND::ranking {

/// A vertex keeps its share when its degree changes, so only the changed arcs carry other flows.
inline void follow_unweighted(const ranks_ref& ranks, const graph_step& step) {
  for_each(step.arcs, [=] VESPID_DEVICE(std::size_t i) {
    if (step.kinds[i] == change_kind::changed) return;
    const amount carried = flow(ranks.share[source_of(step.keys[i])]);
    atomic_add(ranks.arriving[target_of(step.keys[i])],
               step.kinds[i] == change_kind::inserted ? carried : 0 - carried);
  });
}

/// Adds up what arrives at the vertices that `wanted` accepts. It needs no in-edges.
template <class Wanted>
void scatter(const ranks_ref& ranks, const Wanted& wanted) {
  for_each_arc(ranks.steps.graph, [=] VESPID_DEVICE(arc a) {
    if (!wanted(a.target)) return;
    atomic_add(ranks.arriving[a.target],
               ranks.flow_of(ranks.share[a.source], ranks.steps.graph, a.slot));
  });
}

/// Sums anew the weights that leave the step's sources. Returns false if it meets a negative or
/// infinite weight.
inline bool reweigh_sources(const ranks_ref& ranks, double* out_weight, const graph_step& step) {
  const auto source_at = [step] VESPID_DEVICE(std::size_t i) { return source_of(step.keys[i]); };
  const auto sources = select<vertex_id>(
      step.arcs,
      [=] VESPID_DEVICE(std::size_t i) { return i == 0 || source_at(i) != source_at(i - 1); },
      source_at);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto bad = sum_lists<double, std::size_t>(
      list_set(ranks.steps.graph, sources),
      [=, graph = ranks.steps.graph] VESPID_DEVICE(std::size_t, arc a) {
        return graph.weight(a.slot) < 0 ? infinity : graph.weight(a.slot);
      },
      [=, source = sources.data()] VESPID_DEVICE(std::size_t row, double leaving) -> std::size_t {
        const vertex_id v = source[row];
        const double held = ranks.held(v);
        // All flows of a vertex that was or becomes a sink are changed ones, so it can keep its
        // rank in place of its share.
        const bool keeps_rank = out_weight[v] == 0 || leaving == 0;
        out_weight[v] = leaving;
        if (keeps_rank) ranks.share.set(v, held / ranks.steps.divisor(v));
        return leaving < infinity ? 0 : 1;
      });
  return bad == 0;
}

/// A step does not tell the old weights, so all that arrives at its targets is added up anew.
inline void follow_weighted(const ranks_ref& ranks, const graph_step& step) {
  const graph_ref& graph = ranks.steps.graph;
  auto mark_array = make_marks(graph.id_bound());
  const vertex_marks targets{mark_array.data()};
  for_each(step.arcs, [=] VESPID_DEVICE(std::size_t i) {
    const vertex_id v = target_of(step.keys[i]);
    if (targets.mark(v)) ranks.arriving[v] = 0;
  });
  const auto is_target = [targets] VESPID_DEVICE(vertex_id v) { return targets.contains(v); };
  if (!graph.has_in_edges()) {
    scatter(ranks, is_target);
    return;
  }
  const graph_ref incoming = graph.reversed();
  for_each_arc(incoming, is_target, [=] VESPID_DEVICE(arc a) {
    atomic_add(ranks.arriving[a.source], ranks.flow_of(ranks.share[a.target], incoming, a.slot));
  });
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

/// One iteration for a graph without in-edges. It is slower than pull_all.
inline iteration_sums scatter_all(const ranks_ref& ranks, shares_ref next) {
  const vertex_id count = ranks.steps.graph.id_bound();
  fill_bytes(ranks.arriving, count, 0);
  scatter(ranks, every_vertex{});
  return reduce(count, iteration_sums{},
                [finish = look_ahead{ranks, next}]
                VESPID_DEVICE(std::size_t v) { return finish(v, finish.ranks.arriving[v]); });
}

}  // namespace vespid::detail::inline VESPID_BACKEND::ranking
