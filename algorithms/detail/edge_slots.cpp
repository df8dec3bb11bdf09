#include <vespid/algorithms/detail/edge_slots.hpp>

#include <utility>

#include <vespid/graph/detail/graph_access.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct numbered_arcs_at {
  graph_ref graph;
  bool every_arc;

  VESPID_DEVICE std::uint64_t operator()(std::size_t v) const {
    const neighbor_range list = graph.neighbors(static_cast<vertex_id>(v));
    if (every_arc || graph.directed()) return list.size();
    return list.size() - partition_point(0U, list.size(), [&](auto i) { return list[i] < v; });
  }
};

void gather_values(const void* column, std::uint32_t width, const device_array<slot_id>& slots,
                   void* out) {
  for_each(slots.size(), [=, slot = slots.data()] VESPID_DEVICE(std::size_t i) {
    write_bits(out, width, i, read_bits(column, width, slot[i]));
  });
}

template <class T>
device_array<T> gathered_weights(const graph& g, const device_array<slot_id>& slots) {
  auto weights = make_array<T>(slots.size());
  gather_values(graph_access::view(g).out.values[0], sizeof(T), slots, weights.data());
  return weights;
}

}  // namespace

edge_numbering::edge_numbering(const graph_ref& graph, bool every_arc)
    : graph_(graph),
      first_(prefix_sums<std::uint64_t>(graph.id_bound(), numbered_arcs_at{graph, every_arc})) {}

edge_slots all_edges(const graph_ref& graph) {
  const edge_numbering numbers(graph);
  edge_slots all(numbers.size());
  for_each_arc(graph, [graph, number = numbers.ref(), write = all.write()] VESPID_DEVICE(arc a) {
    if (stands_for_edge(graph, a)) write(number(a), a.source, a.target, a.slot);
  });
  return all;
}

edge_table with_values(const graph& g, edge_slots edges) {
  edge_table table{std::move(edges.sources), std::move(edges.targets)};
  if (g.weights() == weight_type::float32) table.weights = gathered_weights<float>(g, edges.slots);
  if (g.weights() == weight_type::float64) table.weights = gathered_weights<double>(g, edges.slots);
  for (std::size_t c = 0; c < g.columns().size(); ++c) {
    const auto width = static_cast<std::uint32_t>(g.columns()[c].width);
    column_array& values = table.columns.emplace_back(g.device(), edges.size(), width);
    gather_values(g.ref().column<std::byte>(c), width, edges.slots, values.bytes.data());
  }
  return table;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
