#include <vespid/algorithms/detail/cutting.hpp>

#include <utility>
#include <variant>

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/graph_engine.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

device_array<vertex_id> ids_marked(const device_array<std::uint8_t>& marks, bool marked) {
  return select<vertex_id>(
      marks.size(),
      [marked, mark = marks.data()]
      VESPID_DEVICE(std::size_t v) { return (mark[v] != 0) == marked; },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
}

/// Does nothing if `new_ids` is empty.
void renumber(device_array<vertex_id>& vertices, const device_array<vertex_id>& new_ids) {
  if (new_ids.empty()) return;
  for_each(vertices.size(), [vertex = vertices.data(), new_id = new_ids.data()]
           VESPID_DEVICE(std::size_t i) { vertex[i] = new_id[vertex[i]]; });
}

void copy_vertex_column(const vertex_column& column, const std::uint8_t* mark,
                        const device_array<vertex_id>& new_ids, graph& part) {
  const vertex_id* const vertex = column.vertices.data();
  const auto rows = select<vertex_id>(
      column.vertices.size(), [=] VESPID_DEVICE(std::size_t i) { return mark[vertex[i]] != 0; },
      [] VESPID_DEVICE(std::size_t i) { return static_cast<vertex_id>(i); });
  const auto width = static_cast<std::uint32_t>(column.values.width);
  column_array values(part.device(), rows.size(), width);
  auto vertices =
      tabulate<vertex_id>(rows.size(), [=, row = rows.data(), in = column.values.bytes.data(),
                                        out = values.bytes.data()] VESPID_DEVICE(std::size_t i) {
        write_bits(out, width, i, read_bits(in, width, row[i]));
        return vertex[row[i]];
      });
  renumber(vertices, new_ids);
  part.set_vertex_column(vertices, {column.spec, values.bytes.data(), values.size()}, column.spec);
}

graph graph_like(const graph& g, const edge_table& edges, vertex_id id_bound,
                 const cut_rules& rules) {
  graph_options options{.directed = g.directed() && !rules.ignores_directions,
                        .in_edges = graph_access::shape(g).in_edges,
                        .columns = g.columns(),
                        .num_vertices = id_bound,
                        .device = g.device()};
  edge_batch batch{
      .sources = edges.sources, .targets = edges.targets, .duplicates = rules.duplicates};
  if (const auto* narrow = std::get_if<device_array<float>>(&edges.weights))
    batch.weights = *narrow;
  if (const auto* wide = std::get_if<device_array<double>>(&edges.weights)) batch.weights = *wide;
  for (std::size_t c = 0; c < edges.columns.size(); ++c) {
    batch.columns.emplace_back(g.columns()[c], edges.columns[c].bytes.data(), edges.size());
  }
  return graph(batch, options);
}

}  // namespace

subgraph build_part(const graph& g, const device_array<std::uint8_t>& marks, edge_table edges,
                    const cut_rules& rules) {
  auto vertices = ids_marked(marks, true);
  const bool keeps_ids = rules.ids == subgraph_ids::same;
  device_array<vertex_id> new_ids;
  if (!keeps_ids) {
    new_ids =
        prefix_sums<vertex_id>(marks.size(), [mark = marks.data()]
                               VESPID_DEVICE(std::size_t v) { return mark[v] != 0 ? 1U : 0U; });
  }
  renumber(edges.sources, new_ids);
  renumber(edges.targets, new_ids);
  graph part = graph_like(
      g, edges, keeps_ids ? g.id_bound() : static_cast<vertex_id>(vertices.size()), rules);
  if (keeps_ids) part.erase_vertices(ids_marked(marks, false));
  for (const auto& column : g.vertex_columns()) {
    copy_vertex_column(*column, marks.data(), new_ids, part);
  }
  return {std::move(part), std::move(vertices)};
}

subgraph cut_vertices(const graph& g, const device_array<std::uint8_t>& marks, subgraph_ids ids) {
  const graph_ref graph = g.ref();
  const std::uint8_t* const mark = marks.data();
  edge_table edges =
      with_values(g, edges_if(
                         graph, [=] VESPID_DEVICE(vertex_id v) { return mark[v] != 0; },
                         [=] VESPID_DEVICE(arc a) { return mark[a.target] != 0; }));
  return build_part(g, marks, std::move(edges), {ids});
}

subgraph cut_edges(const graph& g, edge_table edges, subgraph_ids ids) {
  auto marks = make_zeros<std::uint8_t>(g.id_bound());
  for_each(edges.size(), [mark = marks.data(), source = edges.sources.data(),
                          target = edges.targets.data()] VESPID_DEVICE(std::size_t i) {
    atomic_store(mark[source[i]], 1);
    atomic_store(mark[target[i]], 1);
  });
  return build_part(g, marks, std::move(edges), {ids});
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
