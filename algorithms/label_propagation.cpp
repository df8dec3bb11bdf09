// An iteration sorts the pairs of a vertex and a neighbour's label, so that equal votes lie in
// runs, and gives each vertex its longest run.
#include <vespid/algorithms/label_propagation.hpp>

#include <vespid/algorithms/detail/derived_graph.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Runs one iteration, and returns how many labels changed.
vertex_id vote(const graph_ref& graph, vertex_id* label) {
  const pair_list sorted =
      collect_pairs(graph, graph.num_arcs() * (graph.directed() ? 2 : 1),
                    [=, directed = graph.directed()] VESPID_DEVICE(arc a, const pair_sink& add) {
                      if (a.source == a.target) return;
                      add(a.source, label[a.target]);
                      if (directed) add(a.target, label[a.source]);
                    });

  // A winner packs the votes and then the inverted label, so that the greatest word wins.
  auto winners = make_zeros<std::uint64_t>(graph.id_bound());
  std::uint64_t* const best = winners.data();
  for_each(sorted.size(), [=, votes = sorted.ref()] VESPID_DEVICE(std::size_t i) {
    if (i > 0 && votes.keys[i - 1] == votes.keys[i]) return;
    std::size_t bound = 1;
    const auto is_in_run = [&](std::size_t k) {
      return i + k < votes.size && votes.keys[i + k] == votes.keys[i];
    };
    while (is_in_run(bound)) bound *= 2;
    const std::uint64_t run = partition_point(bound / 2, bound, is_in_run);
    atomic_max(best[votes(i).first], run << 32 | ~votes(i).second);
  });
  return reduce(graph.id_bound(), vertex_id{0}, [=] VESPID_DEVICE(std::size_t v) {
    const vertex_id before = label[v];
    if (best[v] != 0) label[v] = ~static_cast<vertex_id>(best[v]);
    return vertex_id{label[v] != before};
  });
}

vertex_id count_distinct(const vertex_id* label, vertex_id id_bound) {
  auto flags = make_zeros<std::uint32_t>(id_bound);
  return reduce(id_bound, vertex_id{0}, [=, seen = flags.data()] VESPID_DEVICE(std::size_t v) {
    return vertex_id{label[v] != no_vertex && atomic_exchange(seen[label[v]], 1) == 0};
  });
}

}  // namespace
}  // namespace VESPID_BACKEND

label_propagation_result run_label_propagation(this_backend /*on*/, const graph& g,
                                               const label_propagation_options& options) {
  label_propagation_result result;
  result.label = tabulate<vertex_id>(g.id_bound(), [graph = g.ref()] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    return graph.contains(v) ? v : no_vertex;
  });
  const progress_counter counter("iterations", result.iterations);
  for (; result.iterations < options.max_iterations && !result.converged; ++result.iterations) {
    result.converged = vote(g.ref(), result.label.data()) == 0;
  }
  result.count = count_distinct(result.label.data(), g.id_bound());
  return result;
}

}  // namespace vespid::detail
