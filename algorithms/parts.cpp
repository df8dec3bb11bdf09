#include <vespid/algorithms/parts.hpp>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/cores.hpp>
#include <vespid/algorithms/detail/cutting.hpp>
#include <vespid/algorithms/strong_components.hpp>
#include <vespid/algorithms/truss.hpp>

namespace vespid::detail {

subgraph run_ego_graph(this_backend on, const graph& g, std::span<const vertex_id> centers,
                       const ego_options& options, subgraph_ids ids) {
  const bfs_result near =
      run_bfs(on, g, centers, {.max_depth = options.radius, .direction = options.direction});
  const auto is_near = [depth = near.depth.data()]
      VESPID_DEVICE(vertex_id v) { return depth[v] != unreached; };
  return cut_vertices(g, mark_vertices(g, is_near), ids);
}

subgraph run_largest_component(this_backend on, const graph& g, bool strong, subgraph_ids ids) {
  const components_result parts = strong ? run_strong_components(on, g) : run_components(on, g);
  const vertex_id* const label = parts.label.data();
  auto sizes = make_zeros<vertex_id>(g.id_bound());
  vertex_id* const size = sizes.data();
  for_each(g.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    if (label[v] != no_vertex) add_together(size[label[v]], 1);
  });
  const auto by_size = [=] VESPID_DEVICE(std::size_t v) {
    return std::uint64_t{size[v]} << 32 | ~static_cast<vertex_id>(v);
  };
  const vertex_id largest =
      ~static_cast<vertex_id>(reduce(g.id_bound(), std::uint64_t{0}, by_size, maximum{}));
  const auto is_member = [=] VESPID_DEVICE(vertex_id v) { return label[v] == largest; };
  return cut_vertices(g, mark_vertices(g, is_member), ids);
}

subgraph run_k_core(this_backend on, const graph& g, std::optional<std::uint32_t> k,
                    subgraph_ids ids) {
  const cores_result cores = run_core_numbers(on, g);
  const auto is_member = [least = k.value_or(cores.max_core), core = cores.core.data()]
      VESPID_DEVICE(vertex_id v) { return core[v] >= least; };
  return cut_vertices(g, mark_vertices(g, is_member), ids);
}

subgraph run_k_truss(this_backend on, const graph& g, std::optional<std::uint32_t> k,
                     subgraph_ids ids) {
  const truss_result found = run_truss_numbers(on, g);
  const auto is_member = [least = k.value_or(found.max_truss), edges = found.truss.size(),
                          source = found.sources.data(), target = found.targets.data(),
                          truss = found.truss.data()] VESPID_DEVICE(arc a) {
    if (a.source == a.target) return false;
    const vertex_id u = minimum{}(a.source, a.target);
    const vertex_id v = maximum{}(a.source, a.target);
    const std::size_t edge = partition_point(std::size_t{0}, edges, [&](std::size_t e) {
      return source[e] != u ? source[e] < u : target[e] < v;
    });
    return truss[edge] >= least;
  };
  return cut_edges_if(g, is_member, ids);
}

}  // namespace vespid::detail
