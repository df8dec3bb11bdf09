#include <vespid/streams/result_table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/text/row.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid {
namespace {

// Gives a row's value as text, which is empty if it has none.
using cell_maker = std::function<std::string(std::size_t)>;

cell_maker cells_of(const result_column& column, const vertex_labels& labels) {
  const auto from = [&]<class T>(std::span<const T> values) -> cell_maker {
    return [&, all = detail::copy_to_host(values)](std::size_t row) {
      using enum result_column::meaning;
      if (row >= all.size()) return std::string();
      const T value = all[row];
      if constexpr (std::is_same_v<T, vertex_id>) {
        if (value == no_vertex) return std::string();
        if (column.holds == vertex) return labels[value];
      }
      return column.holds == distance && std::isinf(value) ? "" : fmt::format("{}", value);
    };
  };
  return std::visit(from, column.values);
}

void write_table(const std::filesystem::path& file, const result_table& results,
                 const graph_backend& g, const vertex_labels& labels) {
  output_file out(file);
  out.write(results.pairs ? "source,target" : "vertex");
  std::vector<cell_maker> cells;
  for (const result_column& column : results.columns) {
    out.print(",{}", column.heading);
    cells.push_back(cells_of(column, labels));
  }
  out.write("\n");
  const std::size_t rows = results.pairs ? results.pairs->sources.size() : labels.size();
  for (std::size_t row = 0; row < rows; ++row) {
    if (const auto v = static_cast<vertex_id>(row); results.pairs) {
      out.print("{},{}", detail::cell_for(labels[results.pairs->sources[row]]),
                detail::cell_for(labels[results.pairs->targets[row]]));
    } else if (g.has_vertex(v)) {
      out.write(detail::cell_for(labels[v]));
    } else {
      continue;
    }
    for (std::size_t k = 0; k < cells.size(); ++k) {
      const std::string text = cells[k](row);
      const bool is_label = results.columns[k].holds == result_column::meaning::vertex;
      out.print(",{}", is_label && !text.empty() ? detail::cell_for(text) : text);
    }
    out.write("\n");
  }
  out.commit();
}

// What is no real number is a whole one, unless it names vertices that have other ids.
column_type attribute_type(const result_column& column, const std::vector<std::string>& cells) {
  if (std::holds_alternative<std::span<const double>>(column.values)) return column_type::float64;
  const bool are_whole = std::ranges::all_of(cells, [](const std::string& text) {
    return text.empty() || (detail::is_integer(text) && detail::parse_number<std::int64_t>(text));
  });
  return are_whole ? column_type::int64 : column_type::category;
}

vertex_attribute as_attribute(std::string_view heading, const std::vector<std::string>& cells,
                              column_type type) {
  // A node's `label` is its own id, which is what Gephi shows.
  const std::string name(heading == "label" ? "propagated_label" : heading);
  detail::cell_parser parser({.name = name, .type = type}, {});
  vertex_attribute attribute{.values = edge_column::empty_of(parser.spec())};
  for (const std::string& text : cells) {
    attribute.missing.push_back(text.empty());
    detail::push_bits(attribute.values, parser.bits_of(text).value_or(0));
  }
  attribute.values.spec.categories = parser.spec().categories;
  return attribute;
}

vertex_attribute for_vertices(const result_column& column, const graph_data& data) {
  const cell_maker cell = cells_of(column, data.labels);
  std::vector<std::string> cells(data.labels.size());
  for (vertex_id v = 0; v < cells.size(); ++v) {
    if (!std::ranges::binary_search(data.erased, v)) cells[v] = cell(v);
  }
  return as_attribute(column.heading, cells, attribute_type(column, cells));
}

// A truss ignores directions, so an arc has the value of its reverse if it has none of its own.
edge_column for_edges(const result_column& column, vertex_pairs pairs, const graph_data& data) {
  std::map<std::pair<vertex_id, vertex_id>, std::size_t> row_of;
  for (std::size_t row = 0; row < pairs.sources.size(); ++row) {
    row_of[{pairs.sources[row], pairs.targets[row]}] = row;
    row_of.insert({{pairs.targets[row], pairs.sources[row]}, row});
  }
  const cell_maker cell = cells_of(column, data.labels);
  std::vector<std::string> cells(data.edges.sources.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto found = row_of.find({data.edges.sources[i], data.edges.targets[i]});
    if (found != row_of.end()) cells[i] = cell(found->second);
  }
  // A loop has no truss, and of an edge's numbers only reals can be missing.
  const bool has_gaps = std::ranges::count(cells, "") > 0;
  const column_type type = has_gaps ? column_type::float64 : attribute_type(column, cells);
  return as_attribute(column.heading, cells, type).values;
}

}  // namespace

const result_column& result_table::column(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &result_column::name);
  if (found == columns.end()) throw invalid_input(compose("the result has no column {}", name));
  return *found;
}

bool holds_graph_and_results(const std::filesystem::path& file) {
  const std::optional<file_format> format = format_by_extension(file);
  if (format == file_format::pajek || format == file_format::sif) {
    throw invalid_input("results are written as CSV, or with the graph in a .graphml or .gml file");
  }
  return format == file_format::graphml || format == file_format::gml;
}

std::vector<message> write_results(const std::filesystem::path& file, const result_table& results,
                                   graph_backend& g, const vertex_labels& labels) {
  if (!holds_graph_and_results(file)) {
    write_table(file, results, g, labels);
    return {};
  }
  graph_data data = g.copy_out(labels);
  write_options options;
  for (const result_column& column : results.columns) {
    if (!results.pairs) {
      options.vertex_attributes.push_back(for_vertices(column, data));
      continue;
    }
    std::erase_if(data.columns,
                  [&](const edge_column& old) { return old.spec.name == column.heading; });
    data.columns.push_back(for_edges(column, *results.pairs, data));
  }
  return write_graph(file, data, options);
}

}  // namespace vespid
