// Shortest paths on the frontier engine, whose moving horizon makes this a kind of delta-stepping
// (Meyer and Sanders, 2003). Rounded addition never reverses an order, so the distances are those
// of Dijkstra's method to the last bit, however work is scheduled.
#include <vespid/algorithms/shortest_paths.hpp>

#include <limits>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/path_rules.hpp>
#include <vespid/algorithms/detail/serial/host_copy.hpp>
#include <vespid/algorithms/traversal.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The mean, over all arcs, of the degree of the arc's source. The more arcs leave a vertex, the
/// less the shortest of them adds.
double typical_degree(const graph_ref& graph) {
  const double squares = reduce(graph.id_bound(), 0.0, [graph] VESPID_DEVICE(std::size_t v) {
    const double degree = graph.degree(static_cast<vertex_id>(v));
    return degree * degree;
  });
  return (squares + 1) / static_cast<double>(graph.num_arcs() + 1);
}

}  // namespace

double distance_step(const graph& g, const graph_ref& lists) {
  return 0.7 * check_weights(g.ref(), "shortest paths") / typical_degree(lists);
}

device_array<double> find_distances(const graph& g, const arc_lists& lists,
                                    std::span<const vertex_id> sources, vertex_id until) {
  const graph_ref graph = lists.ref();
  const double step = distance_step(g, graph);
  auto labels = make_filled(g.id_bound(), distance_rule::no_path);
  if (!traverse_patiently(graph, distance_rule{labels.data(), graph, step}, sources, until,
                          patience(graph, patience::heap_search))) {
    const host_copy copy(graph, true);
    return copy.by_id(
        serial::distances(copy.lists(), copy.places_of(sources), copy.place_of(until)));
  }
  return tabulate<double>(labels.size(), [label = labels.data()]
                          VESPID_DEVICE(std::size_t v) { return same_bits<double>(label[v]); });
}

/// A vertex takes as its parent the smallest nearer vertex on a shortest path. A vertex that has no
/// such parent lies behind arcs that add nothing; such vertices are attached by a breadth-first
/// search along those arcs, so that they cannot form a cycle.
device_array<vertex_id> find_tree(const graph_ref& graph, std::span<const vertex_id> sources,
                                  const double* distance) {
  auto parents = make_filled(graph.id_bound(), no_vertex);
  vertex_id* const parent = parents.data();
  for_each(sources.size(), [=, source = sources.data()]
           VESPID_DEVICE(std::size_t i) { atomic_store(parent[source[i]], source[i]); });
  const auto is_tight = [=] VESPID_DEVICE(arc a) {
    return distance[a.target] < infinity &&
           distance[a.source] + graph.weight(a.slot) == distance[a.target];
  };
  for_each_arc(graph, [=] VESPID_DEVICE(arc a) {
    if (distance[a.source] < distance[a.target] && is_tight(a))
      atomic_min(parent[a.target], a.source);
  });

  const vertex_id unattached =
      detail::reduce(graph.id_bound(), vertex_id{0}, [=] VESPID_DEVICE(std::size_t v) {
        return vertex_id{parent[v] == no_vertex && distance[v] < infinity};
      });
  if (unattached == 0) return parents;

  const derived_graph without_length =
      graph_of(collect_pairs(graph, graph.num_arcs(),
                             [=] VESPID_DEVICE(arc a, const pair_sink& add) {
                               if (parent[a.target] == no_vertex && is_tight(a))
                                 add(a.source, a.target);
                             }),
               graph.id_bound());
  const auto attached = select<vertex_id>(
      graph.id_bound(),
      [parent, lists = without_length.ref] VESPID_DEVICE(std::size_t v) {
        return parent[v] != no_vertex && lists.degree(static_cast<vertex_id>(v)) > 0;
      },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  const auto depth = find_depths(without_length.ref, attached, unreached);
  const auto found = find_parents(without_length.ref, depth.data());
  for_each(graph.id_bound(), [parent, other = found.data()] VESPID_DEVICE(std::size_t v) {
    if (parent[v] == no_vertex) parent[v] = other[v];
  });
  return parents;
}

}  // namespace VESPID_BACKEND

shortest_paths_result run_shortest_paths(this_backend /*on*/, const graph& g,
                                         std::span<const vertex_id> sources,
                                         const shortest_paths_options& options) {
  staging copies(g.device());
  sources = copies.bring(sources);
  const arc_lists lists(g, options.direction);
  shortest_paths_result result{.distance = find_distances(g, lists, sources)};
  if (options.parents) result.parent = find_tree(lists.ref(), sources, result.distance.data());
  return result;
}

}  // namespace vespid::detail
