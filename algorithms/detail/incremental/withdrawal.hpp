// The first half of a repair of paths: withdrawing the labels that a batch has left too low.
// Once every label that is left has a support (labelling.hpp), each is the length of some path or
// more, and the frontier engine can lower it from there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/detail/incremental/grid_loops.hpp>
#include <vespid/algorithms/detail/incremental/support_forest.hpp>
#include <vespid/parallel/detail/crew.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The graver one stands.
// NOLINTNEXTLINE(performance-enum-size): it is kept in a word that atomics change.
enum class repair_verdict : std::uint32_t {
  on_course,
  too_far,   ///< The spreading is unfinished.
  too_deep,  ///< The withdrawal is.
  recompute,
};

/// Starts as zeros.
struct repair_counters {
  alignas(cache_line) std::uint64_t suspects;
  alignas(cache_line) std::uint32_t verdict;
  std::uint32_t round;  ///< The frontier engine's, where it went too far.
  slice_counters slices;

  VESPID_DEVICE void report(repair_verdict found) {
    atomic_max(verdict, static_cast<std::uint32_t>(found));
  }
  [[nodiscard]] VESPID_DEVICE repair_verdict read() const { return repair_verdict{verdict}; }
};

/// A vertex that may have lost its support.
template <class Label>
struct suspect {
  vertex_id vertex;
  std::uint32_t is_supported;
  Label label;  ///< Before the batch.
};

template <class Rule>
struct withdrawal {
  using label_type = typename Rule::label_type;

  labelling<Rule> paths;
  suspect<label_type>* suspects;  ///< In the end, those without support are the withdrawn.
  std::size_t capacity;
  std::uint32_t* listed;  ///< A bit for each vertex that is among them and has no support so far.
  repair_counters* counters;

  [[nodiscard]] VESPID_DEVICE bool is_listed(vertex_id v) const {
    return (listed[v / 32] >> v % 32 & 1U) != 0;
  }
  VESPID_DEVICE void unlist(vertex_id v) const { atomic_and(listed[v / 32], ~(1U << v % 32)); }

  VESPID_DEVICE void list(vertex_id v, label_type label) const {
    if ((atomic_or(listed[v / 32], 1U << v % 32) >> v % 32 & 1U) != 0) return;
    const std::uint64_t place = add_together(counters->suspects, 1);
    if (place < capacity) suspects[place] = {v, 0, label};
  }

  /// no_vertex if it has found support.
  [[nodiscard]] VESPID_DEVICE vertex_id unsupported(std::size_t i) const {
    return atomic_load(suspects[i].is_supported) == 0 ? suspects[i].vertex : no_vertex;
  }

  /// Follows the loss of support from the changed arcs, one arc further in each round. It gives up
  /// after `rounds`, or with more than `most_suspects`. All threads of the grid call it, and may
  /// then read the verdict.
  VESPID_DEVICE void follow_losses(grid all, arc_loop& for_arcs, const graph_step& step,
                                   std::size_t sources_to_check, std::uint32_t rounds,
                                   std::size_t most_suspects) const {
    deal_out(all, 0, step.arcs, [&](std::size_t i, bool exists) {
      if (exists) examine_change(step.keys[i], step.kinds[i], rounds);
    });
    deal_out(all, 0, sources_to_check, [&](std::size_t i, bool exists) {
      if (!exists || paths.sources[i] >= paths.graph.id_bound()) return;
      doubt(paths.sources[i], paths.label(paths.sources[i]), rounds);
    });
    all.sync();
    for (std::size_t begin = 0; counters->read() == repair_verdict::on_course;) {
      const std::size_t end = counters->suspects;
      if (end == begin) return;
      if (end > most_suspects) {
        all.sync();
        if (all.group_index() == 0) counters->report(repair_verdict::recompute);
        return all.sync();
      }
      look_for_support(for_arcs, begin, end);
      withdraw_labels(all, for_arcs, begin, end, --rounds);
      begin = end;
    }
  }

 private:
  VESPID_DEVICE void doubt(vertex_id v, label_type label, std::uint32_t rounds_left) const {
    if (label == Rule::no_path || paths.is_source(v, label)) return;
    if (rounds_left == 0) return counters->report(repair_verdict::too_deep);
    list(v, label);
  }

  VESPID_DEVICE void examine_change(arc_key key, change_kind kind, std::uint32_t rounds) const {
    const label_type from = paths.label(source_of(key));
    const label_type to = paths.label(target_of(key));
    if constexpr (Rule::all_arcs_alike) {
      if (kind == change_kind::erased && from < to) doubt(target_of(key), to, rounds);
    } else {
      // The old weight is gone, so any arc that did not lead downhill may have been the support.
      if (kind != change_kind::inserted && from <= to) doubt(target_of(key), to, rounds);
      if (kind == change_kind::erased) return;
      // It is the fresh run that refuses a bad weight.
      const double weight = paths.graph.weight(paths.graph.find(source_of(key), target_of(key)));
      if (weight < 0 || weight > std::numeric_limits<double>::max()) {
        counters->report(repair_verdict::recompute);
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

  /// A vertex that has just found support in one of these is doubted again.
  VESPID_DEVICE void withdraw_labels(grid all, arc_loop& for_arcs, std::size_t begin,
                                     std::size_t end, std::uint32_t rounds_left) const {
    label_type* const labels = paths.forward.labels;
    deal_out(all, begin, end, [&](std::size_t i, bool exists) {
      if (exists && unsupported(i) != no_vertex)
        atomic_store(labels[suspects[i].vertex], Rule::no_path);
    });
    for_arcs(
        paths.graph, begin, end, [&](std::size_t i) { return unsupported(i); },
        [&](std::size_t i, vertex_id to, slot_id slot) {
          const label_type label = atomic_load(labels[to]);
          if (paths.forward.extend(suspects[i].label, slot) <= label) doubt(to, label, rounds_left);
        });
  }
};

/// Finishes a withdrawal that was too deep. On a road map a loss runs on for thousands of arcs, and
/// it is quicker to see where every vertex's chain of supports ends.
template <class Rule>
void withdraw_everywhere(const withdrawal<Rule>& losses, const support_forest& forest) {
  auto ends = tabulate<station_id>(forest.above.size(), [above = forest.above.data()]
                                   VESPID_DEVICE(std::size_t s) { return above[s]; });
  jump_to_ends(ends);
  const station_set stations = forest.stations;
  const station_id* const end = ends.data();
  const vertex_id* const next_stop = forest.next_stop.data();
  for_each(forest.next_stop.size(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const vertex_id stop = next_stop[v];
    if ((stations.contains(stop) ? end[station_set::id_of(stop)] : stop) != no_vertex) return;
    losses.list(v, losses.paths.label(v));
    losses.paths.forward.labels[v] = Rule::no_path;
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
