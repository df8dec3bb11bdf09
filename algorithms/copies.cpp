#include <vespid/algorithms/copies.hpp>

#include <cmath>
#include <string>
#include <utility>

#include <vespid/algorithms/detail/cutting.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

graph with_all_vertices(const graph& g, edge_table edges, const cut_rules& rules) {
  return build_part(g, mark_vertices(g, every_vertex{}), std::move(edges), rules).graph;
}

/// Reads a column of numbers by slot.
struct number_reader {
  const void* values;
  column_type type;

  VESPID_DEVICE double operator()(slot_id slot) const {
    switch (type) {
      case column_type::int32:
        return static_cast<const std::int32_t*>(values)[slot];
      case column_type::int64:
        return static_cast<double>(static_cast<const std::int64_t*>(values)[slot]);
      case column_type::uint32:
        return static_cast<const std::uint32_t*>(values)[slot];
      case column_type::uint64:
        return static_cast<double>(static_cast<const std::uint64_t*>(values)[slot]);
      case column_type::float32:
        return static_cast<const float*>(values)[slot];
      default:
        return static_cast<const double*>(values)[slot];
    }
  }
};

}  // namespace
}  // namespace VESPID_BACKEND

graph run_reversed_graph(this_backend /*on*/, const graph& g) {
  edge_table edges = with_values(g, all_edges(g.ref()));
  edges.sources.swap(edges.targets);
  return with_all_vertices(g, std::move(edges), {});
}

graph run_undirected_graph(this_backend /*on*/, const graph& g,
                           std::optional<on_duplicate> duplicates) {
  cut_rules rules{.ignores_directions = true};
  if (g.directed()) rules.duplicates = duplicates;
  return with_all_vertices(g, with_values(g, all_edges(g.ref())), rules);
}

graph run_weighted_by(this_backend /*on*/, const graph& g, std::string_view column) {
  const std::size_t index = g.column_index(column);
  const number_reader number{g.ref().column<std::byte>(index), g.columns()[index].type};
  const std::string name = "column '" + std::string(column) + "'";
  if (number.type == column_type::untyped || number.type > column_type::float64) {
    throw invalid_input(name + " holds values of type " + std::string(type_name(number.type)) +
                        ", and weights are numbers");
  }
  refuse_edges_if(
      g.ref(), [number] VESPID_DEVICE(arc a) { return std::isnan(number(a.slot)); },
      "has no value in " + name + " to be its weight");

  edge_slots all = all_edges(g.ref());
  auto weights = tabulate<double>(all.size(), [number, slot = all.slots.data()]
                                  VESPID_DEVICE(std::size_t i) { return number(slot[i]); });
  edge_table edges = with_values(g, std::move(all));
  edges.weights = std::move(weights);
  return with_all_vertices(g, std::move(edges), {});
}

}  // namespace vespid::detail
