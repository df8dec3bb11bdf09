// The loop that local moving and refinement share, as one resident kernel.
//
// A sweep has several turns (turn.hpp). In each turn, the turn's awake nodes all choose from the
// same state, and only then do they move. So the outcome does not depend on which lane ran first. A
// rule has:
//
//   parts                       the partition_ref that it changes
//   may_join(v, neighbour)      whether v may choose that neighbour's part
//   tolerated_loss(v)           how much worse than its own that part may be
//   settle(turn, v, leads)      acts on v's proposal, and returns the gain to count for it
//   wakes_neighbors             whether a proposal shortens the leads of the node's neighbours
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/choose.hpp>
#include <vespid/algorithms/detail/leiden/context.hpp>
#include <vespid/algorithms/detail/leiden/tally.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

template <class Rule, bool Directed>
struct turn_taker {
  Rule rule;
  level_ref nodes;
  null_model model;
  backlog<choice> waiting;
  leads_ref leads;
  std::size_t runs;
  bool has_more_sweeps;

  /// Every group calls this. Returns this lane's share of the gain.
  VESPID_DEVICE std::uint64_t take(const workspace& own, const turn& now) const {
    const grid& all = own.all;
    const choose_part<Rule, Directed> job{rule, nodes, model, now, leads};
    const tally sums(own, nodes, waiting, job);
    distribute_cyclic(all, runs, [&](std::size_t run, bool exists) {
      sums.start(exists ? take_if_awake(now, run) : no_vertex);
    });
    const backlog_size waited = sums.complete();

    const bool wakes = Rule::wakes_neighbors && has_more_sweeps;
    std::uint64_t gain = 0;
    distribute_cyclic(all, runs, [&](std::size_t run, bool exists) {
      const bool proposes = exists && now.proposals[run].to != no_vertex;
      const vertex_id v = proposes ? now.node_of(run) : no_vertex;
      if (proposes) gain += rule.settle(now, v, leads);
      if (wakes && any(all.lanes(), proposes)) wake_neighbors(all.lanes(), v);
    });
    if (wakes) {
      sums.revisit_backlog(
          waited, [&](vertex_id v) { return now.proposal_of(v).to != no_vertex; },
          [&](vertex_id target, slot_id slot) { leads.shorten(target, nodes.weight(slot)); });
    }
    return gain;
  }

  /// The run's node if it is awake, else no_vertex.
  [[nodiscard]] VESPID_DEVICE vertex_id take_if_awake(const turn& now, std::size_t run) const {
    now.proposals[run] = {};
    const vertex_id v = now.node_of(run);
    if (v >= nodes.size() || !leads.is_awake(v)) return no_vertex;
    leads.put_to_sleep(v);
    return v;
  }

  /// Each lane brings a node, or no_vertex. Lists longer than a slice are in the backlog, and are
  /// woken from there.
  VESPID_DEVICE void wake_neighbors(group lanes, vertex_id v) const {
    const std::uint32_t degree = v == no_vertex ? 0 : nodes.lists.degree(v);
    const slot_id first = v == no_vertex ? 0 : nodes.lists.first_slot(v);
    visit_short_lists(lanes, first, degree <= tuning::slice_length ? degree : 0,
                      [&](slot_id list, std::uint64_t index) {
                        leads.shorten(nodes.lists.target(list + index), nodes.weight(list + index));
                      });
  }
};

/// Neighbours that share a turn choose without seeing each other's moves. Where lists are short
/// that seldom happens, and fewer turns read memory more densely.
inline unsigned turn_bits(const level& nodes) {
  const auto usual_length =
      static_cast<std::uint32_t>(nodes.totals.length_by_arc / nodes.totals.arcs);
  return std::clamp(bit_width(usual_length), tuning::least_turn_bits, tuning::most_turn_bits);
}

struct sweep_limits {
  unsigned sweeps;
  std::uint64_t least_gain = 0;  ///< A sweep that gains no more than this is the last.
};

template <bool Directed, class Rule>
void run_sweeps(context& shared, const level& nodes, const Rule& rule, sweep_limits limits) {
  const unsigned bits = turn_bits(nodes);
  const unsigned turns = 1U << bits;
  const std::size_t runs = divide_up(nodes.size(), turns);
  auto lead_array = make_filled(nodes.size(), leads_ref::awake);
  auto proposal_array = make_array<proposal>(runs);
  auto gain_array = make_zeros<std::uint64_t>(limits.sweeps);
  proposal* const proposals = proposal_array.data();
  std::uint64_t* const gains = gain_array.data();
  const turn_taker<Rule, Directed> taker{rule,
                                         nodes.ref(),
                                         shared.model,
                                         shared.space.reserve<choice>(nodes.totals.backlog),
                                         {lead_array.data()},
                                         runs,
                                         limits.sweeps > 1};
  const std::uint64_t seed = shared.next_seed();

  const auto all_sweeps = [=] VESPID_DEVICE(const workspace& own) {
    const grid& all = own.all;
    for (unsigned pass = 0; pass < limits.sweeps; ++pass) {
      std::uint64_t made = 0;
      for (unsigned number = 0; number < turns; ++number) {
        if (number > 0) all.sync();
        made += taker.take(own, {mix(seed + pass), bits, number, proposals});
      }
      made = reduce_lanes(all.lanes(), made);
      if (all.lanes().rank() == 0 && made != 0) atomic_add(gains[pass], made);
      all.sync();
      if (gains[pass] <= limits.least_gain) break;
    }
  };
  run_in_workspaces(groups_for(nodes, turns), shared.arenas, all_sweeps);
}

/// Sweeps over a level with `rule`. All nodes are awake at first. The level must have arcs.
template <class Rule>
void sweep(context& shared, const level& nodes, const Rule& rule, sweep_limits limits) {
  if (nodes.volumes.directed()) {
    run_sweeps<true>(shared, nodes, rule, limits);
  } else {
    run_sweeps<false>(shared, nodes, rule, limits);
  }
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
