// The first half of a repair of paths: withdrawing the labels that a batch has left too low.
// Once every label that is left has a support (labelling.hpp), each is the length of some path or
// more, and the frontier engine can lower it from there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/algorithms/detail/incremental/arc_loop.hpp>
#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/detail/incremental/support_forest.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// How a repair ended. Where threads report different values, the greatest stands.
// NOLINTNEXTLINE(performance-enum-size): it is kept in a word that atomics change.
enum class repair_status : std::uint32_t {
  ok,
  spread_unfinished,      ///< The frontier engine stopped at its limit of steps.
  withdrawal_unfinished,  ///< The withdrawal stopped at its limit of rounds.
  recompute,
};

/// The counters of one repair, which start as zeros.
struct repair_counters {
  alignas(cache_line) std::uint64_t suspects;
  alignas(cache_line) std::uint32_t status;
  std::uint32_t round;  ///< The round at which the frontier engine stopped, if it is unfinished.
  slice_counters slices;

  VESPID_DEVICE void report(repair_status found) {
    atomic_max(status, static_cast<std::uint32_t>(found));
  }
  [[nodiscard]] VESPID_DEVICE repair_status read() const { return repair_status{status}; }
};

/// A vertex that may have lost its support.
template <class Label>
struct suspect {
  vertex_id vertex;
  std::uint32_t is_supported;
  Label label;  ///< The vertex's label before the batch.
};

template <class Rule>
struct withdrawal {
  using label_type = typename Rule::label_type;

  labelling<Rule> paths;
  /// In the end, the suspects without support are the withdrawn vertices.
  suspect<label_type>* suspects;
  std::size_t capacity;
  std::uint32_t* listed;  ///< A bit for each vertex that is a suspect and has no support so far.
  repair_counters* counters;

  [[nodiscard]] VESPID_DEVICE bool is_listed(vertex_id v) const {
    return (listed[v / 32] >> v % 32 & 1U) != 0;
  }
  VESPID_DEVICE void unlist(vertex_id v) const { atomic_and(listed[v / 32], ~(1U << v % 32)); }

  VESPID_DEVICE void list(vertex_id v, label_type label) const {
    if ((atomic_or(listed[v / 32], 1U << v % 32) >> v % 32 & 1U) != 0) return;
    paths.dirty.mark(v);
    const std::uint64_t place = add_together(counters->suspects, 1);
    if (place < capacity) suspects[place] = {v, 0, label};
  }

  /// The vertex of suspect `i`, or no_vertex if it has found support.
  [[nodiscard]] VESPID_DEVICE vertex_id unsupported(std::size_t i) const {
    return atomic_load(suspects[i].is_supported) == 0 ? suspects[i].vertex : no_vertex;
  }

  /// Follows the loss of support from the changed arcs, one arc further in each round. It gives up
  /// after `rounds`, or with more than `most_suspects`. All threads of the grid call it, and may
  /// then read the status.
  VESPID_DEVICE void follow_losses(grid all, arc_loop& for_arcs, const graph_step& step,
                                   std::size_t sources_to_check, std::uint32_t rounds,
                                   std::size_t most_suspects) const {
    distribute_blocked(all, 0, step.arcs, [&](std::size_t i, bool exists) {
      if (exists) examine_change(step, i, rounds);
    });
    distribute_blocked(all, 0, sources_to_check, [&](std::size_t i, bool exists) {
      if (!exists || paths.sources[i] >= paths.graph.id_bound()) return;
      add_suspect(paths.sources[i], paths.label(paths.sources[i]), rounds);
    });
    all.sync();
    for (std::size_t begin = 0; counters->read() == repair_status::ok;) {
      const std::size_t end = counters->suspects;
      if (end == begin) return;
      if (end > most_suspects) {
        all.sync();
        if (all.group_index() == 0) counters->report(repair_status::recompute);
        return all.sync();
      }
      look_for_support(for_arcs, begin, end);
      withdraw_labels(all, for_arcs, begin, end, --rounds);
      begin = end;
    }
  }

 private:
  VESPID_DEVICE void add_suspect(vertex_id v, label_type label, std::uint32_t rounds_left) const {
    if (label == Rule::no_path || paths.is_source(v, label)) return;
    if (rounds_left == 0) return counters->report(repair_status::withdrawal_unfinished);
    list(v, label);
  }

  VESPID_DEVICE void examine_change(const graph_step& step, std::size_t i,
                                    std::uint32_t rounds) const {
    const vertex_id target = target_of(step.keys[i]);
    const label_type from = paths.label(source_of(step.keys[i]));
    const label_type to = paths.label(target);
    const bool is_erased = step.kinds[i] == change_kind::erased;
    if constexpr (Rule::all_arcs_alike) {
      if (is_erased && from < to) add_suspect(target, to, rounds);
    } else {
      const double before = step.weight_before(i);
      const double after = step.weight_after(i);
      const bool is_worse = is_erased || (step.kinds[i] == change_kind::changed && after > before);
      const bool was_tight = Rule::value_of(from) + before <= Rule::value_of(to);
      if (is_worse && was_tight) add_suspect(target, to, rounds);
      // A bad weight leads to a fresh run, which refuses it.
      if (after < 0 || after > std::numeric_limits<double>::max()) {
        counters->report(repair_status::recompute);
      }
    }
  }

  VESPID_DEVICE void look_for_support(arc_loop& for_arcs, std::size_t begin,
                                      std::size_t end) const {
    for_arcs(
        paths.graph.reversed(), begin, end, [&](std::size_t i) { return unsupported(i); },
        [&](std::size_t i, vertex_id from, slot_id slot) {
          suspect<label_type>& own = suspects[i];
          if (!paths.supports(paths.backward, paths.label(from), slot, own.label)) return;
          if (atomic_exchange(own.is_supported, 1) == 0) unlist(own.vertex);
        });
  }

  /// Withdraws the labels of the unsupported suspects. A vertex that has just found support in one
  /// of them becomes a suspect again.
  VESPID_DEVICE void withdraw_labels(grid all, arc_loop& for_arcs, std::size_t begin,
                                     std::size_t end, std::uint32_t rounds_left) const {
    label_type* const labels = paths.forward.labels;
    distribute_blocked(all, begin, end, [&](std::size_t i, bool exists) {
      if (exists && unsupported(i) != no_vertex)
        atomic_store(labels[suspects[i].vertex], Rule::no_path);
    });
    for_arcs(
        paths.graph, begin, end, [&](std::size_t i) { return unsupported(i); },
        [&](std::size_t i, vertex_id to, slot_id slot) {
          const label_type label = atomic_load(labels[to]);
          if (paths.forward.extend(suspects[i].label, slot) <= label)
            add_suspect(to, label, rounds_left);
        });
  }
};

/// Finishes a withdrawal that ran out of rounds. On a road map a loss runs on for thousands of
/// arcs, and it is quicker to see where every vertex's chain of supports ends.
template <class Rule>
void withdraw_everywhere(const withdrawal<Rule>& losses, const support_forest& forest) {
  auto ends = tabulate<landmark_id>(forest.above.size(), [above = forest.above.data()]
                                    VESPID_DEVICE(std::size_t s) { return above[s]; });
  jump_to_ends(ends);
  const landmark_set landmarks = forest.landmarks;
  const landmark_id* const end = ends.data();
  const vertex_id* const next_landmark = forest.next_landmark.data();
  for_each(forest.next_landmark.size(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const vertex_id stop = next_landmark[v];
    if ((landmarks.contains(stop) ? end[landmark_set::id_of(stop)] : stop) != no_vertex) return;
    losses.list(v, losses.paths.label(v));
    losses.paths.forward.labels[v] = Rule::no_path;
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
