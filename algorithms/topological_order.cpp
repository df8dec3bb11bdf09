#include <vespid/algorithms/topological_order.hpp>

#include <vespid/algorithms/degrees.hpp>
#include <vespid/algorithms/detail/edge_slots.hpp>
#include <vespid/algorithms/detail/layers.hpp>
#include <vespid/algorithms/strong_components.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct every_arc {
  graph_ref graph;

  VESPID_DEVICE vertex_id operator()(vertex_id /*source*/, slot_id slot) const {
    return graph.target(slot);
  }
};

void refuse_cycles(const graph& g) {
  const components_result parts = run_strong_components(this_backend{}, g);
  refuse_edges_if(
      g.ref(),
      [part = parts.label.data()] VESPID_DEVICE(arc a) { return part[a.source] == part[a.target]; },
      "lies on a cycle, so the graph has no topological order");
}

}  // namespace
}  // namespace VESPID_BACKEND

topological_result run_topological_order(this_backend on, const graph& g) {
  require_directed(g.directed(), "a topological order");
  const graph_ref graph = g.ref();
  auto waiting = run_degrees(on, g, arc_direction::in);
  const auto first = select<vertex_id>(
      g.id_bound(),
      [graph, entering = waiting.data()] VESPID_DEVICE(std::size_t v) {
        return entering[v] == 0 && graph.contains(static_cast<vertex_id>(v));
      },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  auto labels = find_layers(graph, first, std::move(waiting), every_arc{graph});
  if (labels.size() < g.id_bound()) labels = find_layers_on_host(graph, first);
  topological_result result{.generation = tabulate<std::uint32_t>(
                                g.id_bound(), [label = labels.data()] VESPID_DEVICE(std::size_t v) {
                                  return static_cast<std::uint32_t>(label[v] >> 32);
                                })};

  sort_array(labels, 64);
  if (g.num_vertices() > 0) {
    const std::uint64_t last = read_back(labels.data() + g.num_vertices() - 1);
    if (last == no_label<std::uint64_t>) refuse_cycles(g);
    result.generations = static_cast<std::uint32_t>(last >> 32) + 1;
  }
  result.order =
      tabulate<vertex_id>(g.num_vertices(), [label = labels.data()] VESPID_DEVICE(std::size_t i) {
        return static_cast<vertex_id>(label[i]);
      });
  return result;
}

}  // namespace vespid::detail
