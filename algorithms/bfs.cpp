// Breadth-first search on the frontier engine: a vertex's label is its depth. Parents are chosen
// afterwards, so that they do not depend on scheduling and cost nothing unless asked for.
#include <vespid/algorithms/bfs.hpp>

#include <vespid/algorithms/detail/path_rules.hpp>
#include <vespid/algorithms/detail/serial/host_copy.hpp>
#include <vespid/algorithms/traversal.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

device_array<std::uint32_t> find_depths(const graph_ref& graph, std::span<const vertex_id> sources,
                                        std::uint32_t max_depth, vertex_id until) {
  auto depth = make_array<std::uint32_t>(graph.id_bound());
  fill_bytes(depth.data(), depth.size(), 0xFF);
  const depth_rule rule{{depth.data()}, max_depth};
  if (traverse_patiently(graph, rule, sources, until, patience(graph))) return depth;
  const host_copy copy(graph);
  copy.write_by_id(
      serial::depths(copy.lists(), copy.places_of(sources), max_depth, copy.place_of(until)),
      depth.data());
  return depth;
}

device_array<vertex_id> find_parents(const graph_ref& graph, const std::uint32_t* depth) {
  auto parents = tabulate<vertex_id>(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    return depth[v] == 0 ? static_cast<vertex_id>(v) : no_vertex;
  });
  for_each_arc(
      graph, [=] VESPID_DEVICE(vertex_id v) { return depth[v] != unreached; },
      [=, parent = parents.data()] VESPID_DEVICE(arc a) {
        if (depth[a.target] == depth[a.source] + 1) atomic_min(parent[a.target], a.source);
      });
  return parents;
}

}  // namespace VESPID_BACKEND

bfs_result run_bfs(this_backend /*on*/, const graph& g, std::span<const vertex_id> sources,
                   const bfs_options& options) {
  const arc_lists lists(g, options.direction, false);
  staging copies(g.device());
  bfs_result result{.depth = find_depths(lists.ref(), copies.bring(sources), options.max_depth)};
  if (options.parents) result.parent = find_parents(lists.ref(), result.depth.data());
  return result;
}

}  // namespace vespid::detail
