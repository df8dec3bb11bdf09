// Repairs the labels of a search for paths after a batch, after Ramalingam and Reps (1996):
//
//   1. Withdraw the labels that have lost their support (withdrawal.hpp).
//   2. Offer those vertices what their neighbours have, and offer labels along the new arcs.
//   3. Let the frontier engine spread whatever that lowered.
//
// In the usual case all three steps are one resident kernel, and the host waits once. If step 1 or
// step 3 takes many rounds, as on a road map, the kernel stops. The forest of supports then
// finishes the withdrawal, and a second kernel spreads with its help (shortcuts.hpp).
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/frontier/traverse.hpp>
#include <vespid/algorithms/detail/incremental/shortcuts.hpp>
#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/algorithms/detail/incremental/withdrawal.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Scratch space that is kept between batches. A repair that gets to its end leaves it clean.
struct repair_scratch {
  explicit repair_scratch(vertex_id bound)
      : id_bound(bound), engine(bound), listed(make_zeros<std::uint32_t>(divide_up(bound, 32U))) {}

  vertex_id id_bound;
  traversal_scratch engine;
  device_array<std::uint32_t> listed;
};

/// The limits past which a fresh run is cheaper than a repair. On a small graph either is quick.
struct repair_limits {
  repair_limits(const graph_ref& graph, bool all_arcs_alike) {
    constexpr std::uint64_t small = 128;
    const std::uint64_t arcs = graph.num_arcs();
    const std::uint64_t vertices = graph.id_bound();
    // A fresh search that can pull reads only a small part of the arcs.
    const bool pulls = all_arcs_alike && graph.has_in_edges();
    changed_arcs = small + (pulls ? minimum{}(arcs / 64, vertices / 48) : arcs / 64);
    withdrawn = small + vertices / 4;
    suspects = small + minimum{}(arcs / 64, vertices / 4);
    frontier_arcs = 8 * small + (pulls ? maximum{}(arcs / 16, vertices / 4) : arcs / 2);
    visited_arcs = 8 * small + 2 * arcs + 12 * vertices;
    // On a GPU, these rounds cost about a fifth of withdraw_everywhere. The CPU's rounds are cheap.
    rounds = group::size == 1 ? ~0U : static_cast<std::uint32_t>(8 + ((arcs + vertices) >> 21));
    // At these limits, spreading has cost about as much as building a support forest would. A GPU's
    // cost is counted in steps, and a CPU's in arcs.
    steps_alone = 384 + ((arcs + vertices) >> 20);
    arcs_alone = group::size == 1 ? arcs / 4 : 0;
  }

  std::uint64_t changed_arcs;
  std::uint64_t suspects;
  std::uint64_t withdrawn;
  std::uint64_t frontier_arcs;
  std::uint64_t visited_arcs;
  std::uint64_t steps_alone;
  std::uint64_t arcs_alone;
  std::uint32_t rounds;
};

/// A batch changes labels at all distances from the source. A horizon would take those places one
/// after another, and so need as many rounds as a fresh run.
template <class Rule>
struct without_horizon : Rule {
  using label_type = typename Rule::label_type;
  static constexpr bool all_arcs_alike = false;  // A pull would read every vertex.
  static constexpr bool takes_minimum = true;
  static constexpr bool notes_lowered = true;

  dirty_ref dirty;

  /// Few offers meet at one vertex, so a load before the atomic minimum would only add a wait.
  [[nodiscard]] VESPID_DEVICE bool lower(vertex_id v, label_type label) const {
    const bool is_lowered = label < atomic_min(this->labels[v], label);
    if (is_lowered) note_lowered(v);
    return is_lowered;
  }
  VESPID_DEVICE void note_lowered(vertex_id v) const { dirty.mark(v); }

  [[nodiscard]] VESPID_DEVICE static label_type horizon(label_type /*level*/,
                                                        std::uint32_t /*delta*/) {
    return no_label<label_type>;
  }
};

template <class Rule>
struct path_repair {
  using label_type = typename Rule::label_type;
  using seed = labelled<label_type>;
  using walker = traversal<without_horizon<Rule>>;

  static constexpr std::uint32_t most_hops = 16;
  static constexpr std::uint64_t steps_to_first_shortcuts = 12;
  static constexpr std::uint64_t steps_between_shortcuts = 32;

  withdrawal<Rule> losses;
  graph_step step;
  std::size_t sources_to_check;  ///< All sources if any vertex may have come or gone, else none.
  repair_limits limits;
  repair_status so_far = repair_status::ok;  ///< Why the first kernel stopped.
  landmark_shortcuts<Rule> shortcuts{};

  VESPID_DEVICE void operator()(walker& walk) const {
    repair_counters& counters = *losses.counters;
    arc_loop for_arcs(walk.all, walk.slices, counters.slices);
    if (so_far == repair_status::ok) {
      losses.follow_losses(walk.all, for_arcs, step, sources_to_check, limits.rounds,
                           limits.suspects);
      if (counters.read() != repair_status::ok) return;
    }
    if (so_far == repair_status::spread_unfinished) {
      walk.round = counters.round;
    } else {
      const std::size_t suspects = counters.suspects;
      if (suspects > 0) take_offers(for_arcs, suspects);
      queue_lowered(walk, suspects);
    }
    const repair_status status = spread(walk);
    if (walk.all.group_index() != 0 || walk.all.lanes().rank() != 0) return;
    counters.report(status);
    counters.round = walk.round;
  }

 private:
  VESPID_DEVICE repair_status spread(walker& walk) const {
    // A group that runs into a large change shares its work only when the round ends, so rounds are
    // kept short.
    round_policy policy(walk.graph.num_arcs(), most_hops);
    std::uint64_t visited = 0;
    std::uint64_t steps = 0;
    std::uint64_t next_shortcuts =
        shortcuts.count > 0 ? steps_to_first_shortcuts : ~std::uint64_t{0};
    auto status = repair_status::ok;
    const auto go_on = [&](const round_summary& now) {
      if (steps >= next_shortcuts) return false;
      steps += policy.steps();
      visited += now.arcs_visited;
      if (now.arcs > limits.frontier_arcs || visited > limits.visited_arcs) {
        status = repair_status::recompute;
      } else if (so_far == repair_status::ok && steps > limits.steps_alone &&
                 visited >= limits.arcs_alone) {
        status = repair_status::spread_unfinished;
      }
      return status == repair_status::ok;
    };
    while (!walk.spread_while(policy, go_on) && status == repair_status::ok) {
      shortcuts.propagate(walk);
      // Shortcuts are taken ever more rarely, since a change that runs against the forest gains
      // nothing from them.
      next_shortcuts = steps + steps_between_shortcuts + steps / 8;
    }
    return status;
  }

  VESPID_DEVICE void take_offers(arc_loop& for_arcs, std::size_t suspects) const {
    const Rule& rule = losses.paths.backward;
    for_arcs(
        losses.paths.graph.reversed(), 0, suspects,
        [&](std::size_t i) { return losses.unsupported(i); },
        [&](std::size_t i, vertex_id from, slot_id slot) {
          const label_type offered = rule.extend(atomic_load(rule.labels[from]), slot);
          if (offered != Rule::no_path) atomic_min(rule.labels[losses.suspects[i].vertex], offered);
        });
  }

  VESPID_DEVICE void queue_lowered(walker& walk, std::size_t suspects) const {
    const Rule& rule = losses.paths.forward;
    constexpr seed none{no_vertex, 0};
    const auto offer = [&](vertex_id v, label_type label) {
      return walk.rule.lower(v, label) ? seed{v, label} : none;
    };
    const auto withdrawn = [&](std::size_t i) {
      const vertex_id v = losses.unsupported(i);
      if (v == no_vertex) return none;
      losses.unlist(v);
      const label_type label = atomic_load(rule.labels[v]);
      return label != Rule::no_path ? seed{v, label} : none;
    };
    const auto changed_arc = [&](std::size_t i) {
      const vertex_id from = source_of(step.keys[i]);
      const vertex_id to = target_of(step.keys[i]);
      const label_type label = atomic_load(rule.labels[from]);
      if (step.kinds[i] == change_kind::erased || label >= atomic_load(rule.labels[to]))
        return none;
      return offer(to,
                   rule.extend(label, Rule::all_arcs_alike ? no_slot : walk.graph.find(from, to)));
    };
    const auto source = [&](std::size_t i) {
      const vertex_id v = losses.paths.sources[i];
      return walk.graph.contains(v) ? offer(v, 0) : none;
    };
    walk.queue_seeds(suspects + step.arcs + sources_to_check, [&](std::size_t i) {
      if (i < suspects) return withdrawn(i);
      return i < suspects + step.arcs ? changed_arc(i - suspects)
                                      : source(i - suspects - step.arcs);
    });
  }
};

template <class Rule>
double greatest_label(const labelling<Rule>& paths) {
  return reduce(
      paths.graph.id_bound(), 0.0,
      [paths] VESPID_DEVICE(std::size_t v) {
        const auto label = paths.forward.labels[v];
        return label != Rule::no_path ? Rule::value_of(label) : 0;
      },
      maximum{});
}

template <class Rule>
repair_status run_repair(const path_repair<Rule>& repair, const repair_scratch& scratch) {
  const labelling<Rule>& paths = repair.losses.paths;
  run_traversal(paths.graph, without_horizon<Rule>{paths.forward, paths.dirty},
                scratch.engine.state, repair);
  return repair_status{read_back(&repair.losses.counters->status)};
}

/// Repairs the labels. Returns false if the repair gave up, which leaves the labels and the scratch
/// space in disorder.
template <class Rule>
bool repair_paths(const labelling<Rule>& paths, const graph_step& step, const repair_limits& limits,
                  repair_scratch& scratch) {
  auto suspects = make_array<suspect<typename Rule::label_type>>(limits.withdrawn);
  auto counters = make_zeros<repair_counters>(1);
  const bool vertices_changed = step.erased_set_changed || step.old_bound < paths.graph.id_bound();
  path_repair<Rule> repair{
      .losses = {paths, suspects.data(), suspects.size(), scratch.listed.data(), counters.data()},
      .step = step,
      .sources_to_check = vertices_changed ? paths.sources.size() : 0,
      .limits = limits};
  scratch.engine.reset();
  repair.so_far = run_repair(repair, scratch);
  if (repair.so_far == repair_status::ok) return true;
  if (repair.so_far == repair_status::recompute) return false;

  // A fresh search with so few levels costs less than the forest.
  constexpr double few_levels = 16;
  const double farthest = greatest_label(paths);
  if (Rule::all_arcs_alike && farthest <= few_levels) return false;

  const support_forest forest = find_supports(paths, farthest);
  const shortcut_storage<Rule> shortcuts = make_shortcuts(paths, forest);
  repair.shortcuts = shortcuts.ref;
  if (repair.so_far == repair_status::withdrawal_unfinished) {
    withdraw_everywhere(repair.losses, forest);
    if (read_back(&counters.data()->suspects) > limits.withdrawn) return false;
  }
  fill_bytes(&counters.data()->status, 1, 0);
  fill_bytes(&counters.data()->slices, 1, 0);
  return run_repair(repair, scratch) == repair_status::ok;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
