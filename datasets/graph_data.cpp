#include <vespid/datasets/graph_data.hpp>

#include <fmt/core.h>

#include <array>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

std::vector<vertex_id> erased_vertices(const graph& g, const edge_list& edges) {
  if (g.num_vertices() == g.id_bound()) return {};
  std::vector<vertex_id> candidates = detail::isolated_vertices(edges);
  std::erase_if(candidates, [&](vertex_id v) { return g.has_vertex(v); });
  return candidates;
}

template <class Bits>
std::vector<Bits> bits_of(const graph& g, const std::string& column) {
  const auto bytes = g.column<std::array<std::byte, sizeof(Bits)>>(column);
  const std::span bits(reinterpret_cast<const Bits*>(bytes.data()), bytes.size());
  return device_array<Bits>(device::cpu(), bits).to_host();
}

edge_column export_column(const graph& g, const column_spec& column) {
  if (column.width == 4) return {column.name, bits_of<std::uint32_t>(g, column.name)};
  return {column.name, bits_of<std::uint64_t>(g, column.name)};
}

}  // namespace

graph build_graph(const graph_data& data, graph_options options) {
  edge_batch batch{.sources = data.edges.sources,
                   .targets = data.edges.targets,
                   .duplicates = on_duplicate::least};
  if (options.weights != weight_type::none) batch.weights = data.edges.weights;
  std::vector<column_spec> specs;
  for (const edge_column& column : data.columns) {
    detail::visit_array(column.values, [&](const auto& values) {
      batch.columns.emplace_back(column.name, values);
    });
    specs.push_back({.name = column.name, .width = batch.columns.back().width()});
  }
  options.columns.insert(options.columns.begin(), specs.begin(), specs.end());
  options.directed = options.directed.value_or(data.edges.directed);
  options.num_vertices = std::max(options.num_vertices, data.edges.num_vertices);

  graph g(batch, options);
  if (!data.erased.empty()) g.erase_vertices(data.erased);
  return g;
}

graph_data export_graph(const graph& g, vertex_labels labels) {
  if (labels.size() == 0) labels = {0, g.id_bound()};
  if (labels.size() != g.id_bound()) {
    throw invalid_input(fmt::format("{} labels for {} vertex ids", labels.size(), g.id_bound()));
  }
  const coo_arrays arcs = g.to_coo();
  graph_data data{.edges = {.num_vertices = g.id_bound(),
                            .directed = g.directed(),
                            .sources = arcs.sources.to_host(),
                            .targets = arcs.targets.to_host()},
                  .labels = std::move(labels),
                  .format = file_format::vespid};
  detail::visit_array(arcs.weights, [&](const auto& all) { data.edges.weights = all.to_host(); });
  for (const column_spec& column : g.columns()) data.columns.push_back(export_column(g, column));
  data.erased = erased_vertices(g, data.edges);
  if (!g.directed()) detail::keep_edges_if(data, std::less_equal<>());
  return data;
}

}  // namespace vespid
