// The frontier engine: spreads labels from some seeds until no label can be lowered, in one
// resident kernel. algorithms/traversal.hpp says what a rule is. A rule whose lower() is an atomic
// minimum that also calls note_lowered(vertex) sets both takes_minimum and notes_lowered.
//
// Each round is pushed or pulled, and rounds are separated by a barrier of the whole grid.
// Invariant: every vertex whose arcs have not offered its present label is in the frontier.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/frontier/pull.hpp>
#include <vespid/algorithms/detail/frontier/push.hpp>
#include <vespid/algorithms/detail/frontier/round_policy.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct every_round {
  VESPID_DEVICE bool operator()(const round_summary& /*now*/,
                                const round_policy& /*policy*/) const {
    return true;
  }
};

/// One thread's view of a traversal. All threads of the grid make the same calls.
template <class Rule, class Graph = graph_ref>
struct traversal {
  using label_type = typename Rule::label_type;
  using buffer_type = push_buffers<label_type>;

  grid all;
  const Graph& graph;
  const Rule& rule;
  const traversal_state& state;
  buffer_type& buffers;
  list_slice* slices;
  /// The round wraps at 6 because the 2 frontier buffers and the 3 summaries both divide it.
  std::uint32_t round = 0;

  /// Calls visit(i) for this group's share of [0, count), in whole groups: i may pass `count`.
  template <class Visit>
  VESPID_DEVICE void for_own_share(std::size_t count, Visit visit) const {
    const std::size_t share = round_up(divide_up(count, all.groups()), group::size);
    const std::size_t begin = all.group_index() * share;
    for (std::size_t i = begin; i < minimum{}(begin + share, count); i += group::size) {
      visit(i + all.lanes().rank());
    }
  }

  /// Labels each seed_at(i) whose vertex is not no_vertex, and spreads from those seeds until the
  /// frontier is empty, or the label of `until` is final, or allows(summary, policy) refuses a
  /// round. The grid must sync between two calls.
  template <class SeedAt, class Allows = every_round>
  VESPID_DEVICE void spread_from(std::size_t count, SeedAt seed_at, vertex_id until = no_vertex,
                                 Allows allows = {}) {
    queue_seeds(count, [&](std::size_t i) {
      const labelled<label_type> seed = seed_at(i);
      if (seed.vertex != no_vertex) atomic_store(rule.labels[seed.vertex], seed.label);
      return seed;
    });
    round_policy policy(graph.num_arcs());
    // A round offers no label below its level, so a thread that is ahead cannot change the answer.
    spread_while(policy, [&](const round_summary& now) {
      return (until == no_vertex || level_of(now) <= atomic_load(rule.labels[until])) &&
             allows(now, policy);
    });
  }

  /// The first half of spread_from, for seeds that have their labels. It may be called many times.
  template <class SeedAt>
  VESPID_DEVICE void queue_seeds(std::size_t count, SeedAt seed_at) {
    pusher seeds(all.lanes(), graph, rule, buffers, state.of_round(round), summary(0), 0);
    for_own_share(count, [&](std::size_t i) {
      const labelled<label_type> seed = i < count ? seed_at(i) : labelled<label_type>{no_vertex, 0};
      seeds.defer(seed.vertex != no_vertex, seed);
    });
    seeds.finish(0);
  }

  /// The second half of spread_from. It asks go_on(round_summary) before each round, and returns
  /// whether it got to the end. If not, the frontier is left as it is, and a later call can go on
  /// with it.
  template <class GoOn>
  VESPID_DEVICE bool spread_while(round_policy& policy, GoOn go_on) {
    all.sync();
    for (; summary(0).vertices > 0; round = (round + 1) % 6) {
      if (!go_on(summary(0))) return false;
      run_round(policy);
    }
    return true;
  }

 private:
  [[nodiscard]] VESPID_DEVICE static label_type level_of(const round_summary& now) {
    return static_cast<label_type>(~now.least_label_inverted);
  }

  [[nodiscard]] VESPID_DEVICE round_summary& summary(std::uint32_t ahead) const {
    return state.summaries[(round + ahead) % 3];
  }

  VESPID_DEVICE void run_round(round_policy& policy) const {
    const round_summary& now = summary(0);
    const label_type level = level_of(now);
    const frontier& current = state.of_round(round);
    const frontier& next = state.of_round(round + 1);
    if (all.group_index() == 0 && all.lanes().rank() == 0) summary(2) = {};

    [[maybe_unused]] const bool pulled = policy.pulls();
    policy.choose(now, graph.id_bound(), Rule::all_arcs_alike && graph.has_in_edges(),
                  all.groups());
    if constexpr (Rule::all_arcs_alike) {
      if (pulled && !policy.pulls()) stop_pulling(all, graph.id_bound(), current, next, buffers);
      if (!pulled && policy.pulls()) {
        current.take_share(all, now.vertices, buffers.inbox, [](std::uint32_t /*count*/) {});
        start_pulling(all, graph.id_bound(), rule.labels, level, current);
      }
      if (pulled != policy.pulls()) all.sync();
      if (policy.pulls()) {
        pull_level(all, graph, rule, level, current, next, buffers, summary(1));
        return all.sync();
      }
    } else {
      policy.adapt_delta(now);
    }

    pusher push(all.lanes(), graph, rule, buffers, next, summary(1),
                rule.horizon(level, policy.delta()));
    push.push_frontier(all, current, now.vertices, slices);
    push.finish(policy.steps());
    all.sync();

    if (const std::uint32_t count = summary(1).slices; count > 0) {
      distribute_to_groups(all, count, [&](std::size_t i) { push.push_slice(slices[i]); });
      push.finish(0);
      all.sync();
    }
  }
};

/// Runs drive(traversal<Rule, Graph>&) on every thread of a resident grid, with a state that is
/// empty.
template <class Graph, class Rule, class Drive>
void run_traversal(const Graph& graph, const Rule& rule, const traversal_state& state,
                   const Drive& drive) {
  auto slices = make_array<list_slice>(most_slices(graph.num_arcs(), frontier_slice));

  using buffer_type = push_buffers<typename Rule::label_type>;
  constexpr std::size_t arcs_per_group = 512;
  run_resident<buffer_type>((graph.num_arcs() + graph.id_bound()) / arcs_per_group,
                            [=, slice = slices.data()]
                            VESPID_DEVICE(grid all, buffer_type & buffers) {
                              traversal<Rule, Graph> walk{all, graph, rule, state, buffers, slice};
                              drive(walk);
                            });
}

template <class Graph, class Rule, class Drive>
void run_traversal(const Graph& graph, const Rule& rule, const Drive& drive) {
  const traversal_scratch scratch(graph.id_bound());
  run_traversal(graph, rule, scratch.state, drive);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
