#include <vespid/algorithms/subgraph.hpp>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/cutting.hpp>
#include <vespid/algorithms/neighbors.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/graph/detail/value_filter.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Adds 1 to the count of each vertex that passes.
void count_passes(const graph& g, const column_filter& filter, std::uint32_t* passes) {
  const vertex_column& column = g.vertex_column(filter.column);
  const value_filter test(g.device(), {&filter, 1},
                          [&](const std::string&) { return filtered_column{0, column.spec}; });
  for_each(column.vertices.size(),
           [passes, ranges = test.ref(), vertex = column.vertices.data(),
            values = column.values.bytes.data(),
            width = static_cast<std::uint32_t>(column.values.width)] VESPID_DEVICE(std::size_t i) {
             const auto value_for = [&](const accepted_values& range) {
               return order_of(read_bits(values, width, i), range.type);
             };
             if (ranges.accepts(value_for)) ++passes[vertex[i]];
           });
}

}  // namespace
}  // namespace VESPID_BACKEND

subgraph run_induced_subgraph(this_backend /*on*/, const graph& g,
                              std::span<const vertex_id> vertices, subgraph_ids ids) {
  return cut_vertices(g, vertex_marks_of(g, vertices, "the id"), ids);
}

subgraph run_vertices_where(this_backend /*on*/, const graph& g,
                            std::span<const column_filter> filters, subgraph_ids ids) {
  auto counts = make_zeros<std::uint32_t>(g.id_bound());
  for (const column_filter& filter : filters) count_passes(g, filter, counts.data());
  const auto passes_all = [all = filters.size(), passes = counts.data()]
      VESPID_DEVICE(vertex_id v) { return passes[v] == all; };
  return cut_vertices(g, mark_vertices(g, passes_all), ids);
}

subgraph run_edge_subgraph(this_backend /*on*/, const graph& g, std::span<const std::uint8_t> mask,
                           subgraph_ids ids) {
  const bool by_arc = mask.size() == g.num_arcs();
  if (!by_arc) require_entries("the mask", mask.size(), g.num_edges(), "edge");
  staging copies(g.device());
  const edge_numbering numbers(g.ref(), by_arc);
  return cut_edges_if(
      g,
      [number = numbers.ref(), kept = copies.bring(mask).data()]
      VESPID_DEVICE(arc a) { return kept[number(a)] != 0; },
      ids);
}

subgraph run_pair_subgraph(this_backend on, const graph& g, std::span<const vertex_id> sources,
                           std::span<const vertex_id> targets, subgraph_ids ids) {
  return cut_edges(g, run_find_edges(on, g, sources, targets), ids);
}

subgraph run_edges_where(this_backend /*on*/, const graph& g,
                         std::span<const column_filter> filters, subgraph_ids ids) {
  const value_filter test(g.device(), filters, [&](const std::string& name) {
    return column_of_edges(g, name, g.weights(), g.num_edges() > 0);
  });
  const auto passes = [ranges = test.ref(), graph = g.ref(),
                       layout = graph_access::shape(g).values()] VESPID_DEVICE(arc a) {
    return ranges.accepts([&](const accepted_values& range) {
      if (range.column == accepted_values::weight) return moment_of(graph.weight(a.slot));
      const std::uint32_t width =
          layout.widths[range.column + (layout.weights == weight_type::none ? 0 : 1)];
      return order_of(read_bits(graph.column<std::byte>(range.column), width, a.slot), range.type);
    });
  };
  return cut_edges_if(g, passes, ids);
}

}  // namespace vespid::detail
