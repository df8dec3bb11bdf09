// Breadth-first search on the frontier engine: a vertex's label is its depth. Parents are chosen
// afterwards, so that they do not depend on scheduling and cost nothing unless asked for.
#include <vespid/algorithms/bfs.hpp>

#include <vespid/algorithms/detail/frontier/traverse.hpp>
#include <vespid/algorithms/detail/path_rules.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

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
  staging copies(g.device());
  sources = copies.bring(sources);
  bfs_result result{.depth = make_array<std::uint32_t>(g.id_bound())};
  fill_bytes(result.depth.data(), g.id_bound(), 0xFF);
  traverse(g.ref(), depth_rule{result.depth.data(), options.max_depth}, sources);
  if (options.parents) result.parent = find_parents(g.ref(), result.depth.data());
  return result;
}

}  // namespace vespid::detail
