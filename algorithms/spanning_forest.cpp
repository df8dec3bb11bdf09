// Borůvka's method: in each round every tree takes the best edge that leaves it, which at least
// halves the trees. No two edges are equally good, so the edges that are taken form no cycle.
#include <vespid/algorithms/spanning_forest.hpp>

#include <utility>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/edge_slots.hpp>
#include <vespid/algorithms/detail/union_find.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

constexpr std::uint64_t no_offer = ~std::uint64_t{0};

struct growing_forest {
  graph_ref graph;
  bool heaviest;
  vertex_id* tree;  ///< Each vertex's tree at the start of the round.
  union_find sets;
  /// The last round in which each vertex had an edge that left its tree. Others are passed over.
  std::uint32_t* active_in;
  arc_key* edges;  ///< Those taken.
  vertex_id* taken;

  [[nodiscard]] VESPID_DEVICE bool joins_trees(arc a) const {
    return stands_for_edge(graph, a) && tree[a.source] != tree[a.target];
  }
  [[nodiscard]] VESPID_DEVICE std::uint64_t cost(arc a) const {
    return moment_of(heaviest ? -graph.weight(a.slot) : graph.weight(a.slot));
  }
};

/// For each tree, its best edge: first the least cost is found, and then the least ends with it.
device_array<std::uint64_t> best_edges(const growing_forest& forest, std::uint32_t round) {
  auto costs = make_filled(forest.graph.id_bound(), no_offer);
  auto ends = make_filled(forest.graph.id_bound(), no_offer);
  std::uint64_t* const least_cost = costs.data();
  for_each_arc(
      forest.graph,
      [=] VESPID_DEVICE(vertex_id v) { return atomic_load(forest.active_in[v]) + 1 >= round; },
      [=] VESPID_DEVICE(arc a) {
        if (!forest.joins_trees(a)) return;
        atomic_store(forest.active_in[a.source], round);
        lower_to(least_cost[forest.tree[a.source]], forest.cost(a));
        lower_to(least_cost[forest.tree[a.target]], forest.cost(a));
      });
  for_each_arc(
      forest.graph, [=] VESPID_DEVICE(vertex_id v) { return forest.active_in[v] == round; },
      [=, best = ends.data()] VESPID_DEVICE(arc a) {
        if (!forest.joins_trees(a)) return;
        const vertex_id trees[] = {forest.tree[a.source], forest.tree[a.target]};
        for (const vertex_id own : trees) {
          if (forest.cost(a) != least_cost[own]) continue;
          lower_to(best[own], key_of(a.source, a.target));
        }
      });
  return ends;
}

void grow_forest(const growing_forest& forest, std::uint32_t round) {
  const auto best = best_edges(forest, round);
  for_each(best.size(), [=, edge = best.data()] VESPID_DEVICE(std::size_t tree) {
    const arc_key ends = edge[tree];
    // Two trees may choose one edge, and only the first to join them lists it.
    if (ends != no_offer && forest.sets.join(source_of(ends), target_of(ends))) {
      forest.edges[add_together(*forest.taken, 1)] = ends;
    }
  });
  for_each(best.size(), [=] VESPID_DEVICE(std::size_t v) {
    forest.tree[v] = forest.sets.root_of(static_cast<vertex_id>(v));
  });
}

}  // namespace
}  // namespace VESPID_BACKEND

spanning_forest_result run_spanning_forest(this_backend /*on*/, const graph& g,
                                           const spanning_forest_options& options) {
  const arc_lists lists(g, arc_direction::out, options.use_weights);
  const graph_ref graph = lists.ref();
  auto trees = tabulate<vertex_id>(
      g.id_bound(), [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  device_array<vertex_id> parents(g.device(), trees);
  auto active = make_zeros<std::uint32_t>(g.id_bound());
  auto keys = make_array<arc_key>(g.id_bound());
  auto taken = make_zeros<vertex_id>(1);
  const growing_forest forest{graph,         options.maximum, trees.data(), {parents.data()},
                              active.data(), keys.data(),     taken.data()};
  vertex_id count = 0;
  for (std::uint32_t round = 1;; ++round) {
    grow_forest(forest, round);
    if (const vertex_id before = std::exchange(count, read_back(taken.data())); before == count) {
      break;
    }
  }

  keys.resize(count);
  sort_array(keys, 64);
  edge_slots edges(count);
  const double weight = reduce(
      count, 0.0, [graph, key = keys.data(), write = edges.write()] VESPID_DEVICE(std::size_t i) {
        const vertex_id source = source_of(key[i]);
        const vertex_id target = target_of(key[i]);
        const slot_id slot = graph.find(source, target);
        write(i, source, target, slot);
        return graph.weight(slot);
      });
  return {with_values(g, std::move(edges)), weight, g.num_vertices() - count};
}

}  // namespace vespid::detail
