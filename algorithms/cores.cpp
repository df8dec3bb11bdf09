// Core numbers by peeling, on the frontier engine. At level k the vertices with k neighbours left
// get the label k, and each lowers its neighbours' counts by one; a neighbour whose count falls to
// k gets the label k too. All levels run in one kernel.
#include <vespid/algorithms/cores.hpp>

#include <algorithm>
#include <vector>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/serial/host_copy.hpp>
#include <vespid/algorithms/detail/serial/patience.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

constexpr auto none = no_label<std::uint32_t>;

struct peeling_rule {
  using label_type = std::uint32_t;
  static constexpr bool all_arcs_alike = false;

  label_type* labels;
  /// Each vertex's count of neighbours not yet peeled. A peeled vertex's count goes on falling, so
  /// it never meets a later level; the vertex's own loop can take the count one below zero, which
  /// is `none`.
  std::uint32_t* left;

  [[nodiscard]] VESPID_DEVICE static label_type extend(label_type k, slot_id /*arc*/) { return k; }
  [[nodiscard]] VESPID_DEVICE bool lower(vertex_id v, label_type k) const {
    const bool falls = atomic_subtract(left[v], 1) == k + 1;
    if (falls) atomic_store(labels[v], k);
    return falls;
  }
  [[nodiscard]] VESPID_DEVICE static label_type horizon(label_type k, std::uint32_t /*delta*/) {
    return k + 1;
  }
};

/// The least count of neighbours left that is at least `lowest`, or `none`. `agreed` needs no
/// clearing between calls, as `lowest` grows and is kept in its upper half.
VESPID_DEVICE std::uint32_t next_level(const traversal<peeling_rule>& walk, std::uint32_t lowest,
                                       std::uint64_t& agreed) {
  std::uint32_t least = none;
  walk.for_own_share(walk.graph.id_bound(), [&](std::size_t v) {
    const std::uint32_t left = v < walk.graph.id_bound() ? walk.rule.left[v] : none;
    if (left >= lowest) least = minimum{}(least, left);
  });
  least = reduce_lanes(walk.all.lanes(), least, minimum{});
  if (walk.all.lanes().rank() == 0) atomic_max(agreed, std::uint64_t{lowest} << 32 | ~least);
  walk.all.sync();
  return ~static_cast<std::uint32_t>(agreed);
}

cores_result peel_vertices(const graph_ref& lists, bool loops) {
  auto left = tabulate<std::uint32_t>(lists.id_bound(),
                                      [graph = lists, loops] VESPID_DEVICE(std::size_t i) {
                                        const auto v = static_cast<vertex_id>(i);
                                        return loops ? other_neighbors(graph, v) : graph.degree(v);
                                      });
  auto cores = make_zeros<std::uint32_t>(lists.id_bound());
  auto level = make_zeros<std::uint64_t>(1);
  const patience patience_left = run_patiently(
      lists, peeling_rule{cores.data(), left.data()}, patience(lists),
      [agreed = level.data()] VESPID_DEVICE(traversal<peeling_rule> & walk, patience & own) {
        for (std::uint32_t k = 0; (k = next_level(walk, k + 1, *agreed)) != none;) {
          const auto seed_at = [&](std::size_t v) {
            return labelled<std::uint32_t>{
                walk.rule.left[v] == k ? static_cast<vertex_id>(v) : no_vertex, k};
          };
          if (!own.spread(walk, walk.graph.id_bound(), seed_at)) return;
        }
      });
  if (patience_left.ran_out()) {
    const host_copy copy(lists);
    const std::vector<std::uint32_t> found = serial::core_numbers(copy.lists());
    return {copy.by_id(found), std::ranges::max(found)};
  }
  // The last search was for a level above the greatest.
  return {std::move(cores), static_cast<std::uint32_t>(read_back(level.data()) >> 32) - 1};
}

}  // namespace
}  // namespace VESPID_BACKEND

cores_result run_core_numbers(this_backend /*on*/, const graph& g) {
  return peel_vertices(arc_lists(g, arc_direction::both, false).ref(), g.num_loops() > 0);
}

cores_result run_directed_core_numbers(this_backend on, const graph& g) {
  if (!g.directed()) return run_core_numbers(on, g);
  return peel_vertices(graph_ref(copied_lists(g, copy_kind::in_and_out).view), false);
}

}  // namespace vespid::detail
