// Reading a graph, and cutting it. A subgraph comes with the positions that its vertices had.

#include <vespid/algorithms/copies.hpp>
#include <vespid/algorithms/degrees.hpp>
#include <vespid/algorithms/neighbors.hpp>
#include <vespid/algorithms/parts.hpp>

#include "results.hpp"

namespace vespid::python {
namespace {

constexpr subgraph_ids from_zero = subgraph_ids::from_zero;
using filter_list = std::vector<column_filter>;

std::pair<graph, array> part_fields(subgraph part) {
  return {std::move(part.graph), std::move(part.vertices)};
}

void bind_reading(binder def) {
  def("degrees", [](const graph& g, arc_direction direction, bool weighted) {
    return weighted ? array(weighted_degrees(g, direction)) : array(degrees(g, direction));
  });
  def("neighbors", [](const graph& g, const array& vertices, arc_direction direction) {
    auto r = neighbors(g, vertices.ids(), direction);
    return std::tuple(taken(r.offsets), taken(r.neighbors));
  });
  def("edges_at", [](const graph& g, const array& vertices, arc_direction direction) {
    return edge_fields(edges_at(g, vertices.ids(), direction));
  });
  def("find_edges", [](const graph& g, const array& sources, const array& targets) {
    return edge_fields(find_edges(g, sources.ids(), targets.ids()));
  });
}

void bind_cutting(binder def) {
  def("induced_subgraph", [](const graph& g, const array& vertices) {
    return part_fields(induced_subgraph(g, vertices.ids(), from_zero));
  });
  def("vertices_where", [](const graph& g, const filter_list& filters) {
    return part_fields(vertices_where(g, filters, from_zero));
  });
  def("edge_subgraph", [](const graph& g, const array& mask) {
    return part_fields(edge_subgraph(g, mask.as<std::uint8_t>(), from_zero));
  });
  def("pair_subgraph", [](const graph& g, const array& sources, const array& targets) {
    return part_fields(pair_subgraph(g, sources.ids(), targets.ids(), from_zero));
  });
  def("edges_where", [](const graph& g, const filter_list& filters) {
    return part_fields(edges_where(g, filters, from_zero));
  });
  def("ego_graph",
      [](const graph& g, const array& centers, std::uint32_t radius, arc_direction direction) {
        return part_fields(ego_graph(g, centers.ids(), {radius, direction}, from_zero));
      });
  def("largest_component", [](const graph& g, bool strong) {
    return part_fields(largest_component(g, strong, from_zero));
  });
  def(
      "k_core",
      [](const graph& g, std::optional<std::uint32_t> k) {
        return part_fields(k_core(g, k, from_zero));
      },
      "graph"_a, "k"_a.none());
  def(
      "k_truss",
      [](const graph& g, std::optional<std::uint32_t> k) {
        return part_fields(k_truss(g, k, from_zero));
      },
      "graph"_a, "k"_a.none());
}

void bind_copies(binder def) {
  def("reversed_graph", [](const graph& g) { return reversed_graph(g); });
  def(
      "undirected_graph",
      [](const graph& g, std::optional<on_duplicate> duplicates) {
        return undirected_graph(g, duplicates);
      },
      "graph"_a, "duplicates"_a.none());
  def("weighted_by",
      [](const graph& g, const std::string& column) { return weighted_by(g, column); });
}

}  // namespace

void bind_subgraphs(nb::module_& module) {
  for (const auto bind : {bind_reading, bind_cutting, bind_copies}) bind({module});
}

}  // namespace vespid::python
