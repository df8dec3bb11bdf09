#include <vespid/datasets/graph_data.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/graph/events/detail/store.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

edge_column export_column(const graph& g, const column_spec& spec) {
  edge_column column = edge_column::empty_of(spec);
  std::visit([&]<class T>(std::vector<T>& values) { values = g.column<T>(spec.name).to_host(); },
             column.values);
  return column;
}

std::vector<vertex_values> export_vertex_columns(const graph& g) {
  std::vector<vertex_values> all;
  all.reserve(g.vertex_columns().size());
  for (const auto& column : g.vertex_columns()) {
    vertex_values own{column->vertices.to_host(), edge_column::empty_of(column->spec)};
    std::visit([&]<class T>(std::vector<T>& values) { values = column->values.to_host<T>(); },
               own.values.values);
    all.push_back(std::move(own));
  }
  return all;
}

// The data's columns take the place of any of their names that the options have.
void add_columns(const graph_data& data, edge_batch& batch, graph_options& options) {
  std::vector<column_spec> specs;
  for (const edge_column& column : data.columns) {
    batch.columns.push_back(column.span());
    specs.push_back(column.spec);
  }
  if (detail::has_times(data) && std::ranges::count(specs, time_column, &column_spec::name) == 0) {
    specs.push_back(data.times.spec);
    specs.back().name = time_column;
    batch.columns.push_back(data.times.span(specs.back().name));
  }
  for (column_spec& asked : options.columns) {
    if (std::ranges::count(batch.columns, asked.name, &column_span::name) > 0) continue;
    specs.push_back(std::move(asked));
  }
  options.columns = std::move(specs);
}

}  // namespace

graph build_graph(const graph_data& data, graph_options options) {
  return detail::build_by_rule(data, std::move(options), data.edges.duplicates);
}

graph detail::build_by_rule(const graph_data& data, graph_options options,
                            std::optional<on_duplicate> rule) {
  edge_batch batch{.sources = data.edges.sources,
                   .targets = data.edges.targets,
                   .kinds = data.kinds,
                   .duplicates = rule};
  if (options.weights != weight_type::none) batch.weights = data.edges.weights;
  add_columns(data, batch, options);
  options.directed = options.directed.value_or(data.edges.directed);
  options.num_vertices = std::max(options.num_vertices, data.edges.num_vertices);
  try {
    graph g = build_narrowly(batch, options.weights, batch.sources.size(),
                             [&](const edge_batch& rows) { return graph(rows, options); });
    if (!data.erased.empty()) g.erase_vertices(data.erased);
    for (const auto& [vertices, values] : data.vertex_columns) {
      g.set_vertex_column(vertices, values.span(), values.spec);
    }
    return g;
  } catch (repeated_edge& pair) {
    pair.set_message(with_labels(pair.message(), data.labels));
    throw;
  }
}

message with_labels(const message& said, const vertex_labels& labels) {
  return said.labelled(
      [&](vertex_id v) { return v < labels.size() ? detail::quote(labels[v]) : ""; });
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
  for (const column_spec& spec : g.columns()) {
    edge_column column = export_column(g, spec);
    // Among whole numbers too, no_date marks the edges of a window that belong to no event.
    const auto* wholes = std::get_if<std::vector<std::int64_t>>(&column.values);
    const bool is_times = spec.name == time_column && !column.empty() &&
                          detail::holds_times(column) &&
                          (wholes == nullptr || std::ranges::count(*wholes, no_date) == 0);
    (is_times ? data.times : data.columns.emplace_back()) = std::move(column);
  }
  data.erased = detail::events::access::absent_vertices(g);
  data.vertex_columns = export_vertex_columns(g);
  if (!g.directed()) detail::keep_edges_if(data, std::less_equal<>());
  return data;
}

}  // namespace vespid
