#include "result_graph.hpp"

#include <algorithm>
#include <map>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/datasets/write_graph.hpp>

namespace vespid::app {
namespace {

// One of the columns that a CSV file would have, without its quotes.
struct result_column {
  std::string name;
  detail::text_list cells;
};

std::vector<result_column> columns_of(const analysis& job, const std::vector<std::string>& rows) {
  std::vector<result_column> columns;
  for (detail::row names(job.column_name(), ','); !names.empty();) {
    columns.push_back({.name = std::string(names.next().text)});
  }
  std::string scratch;
  for (const std::string& text : rows) {
    detail::row cells(text, ',');
    for (result_column& column : columns) {
      column.cells.push_back(detail::text_of(cells.next(), scratch));
    }
  }
  return columns;
}

// What is no real number is a whole one, unless it names vertices that have other ids.
column_type type_of(const result_column& column, const analysis& job) {
  if (column.name == job.real_column()) return column_type::float64;
  for (std::size_t row = 0; row < column.cells.size(); ++row) {
    const std::string_view text = column.cells[row];
    if (text.empty() || (detail::is_integer(text) && detail::parse_number<std::int64_t>(text)))
      continue;
    return column_type::category;
  }
  return column_type::int64;
}

vertex_attribute typed(const result_column& column, column_type type) {
  // A node's `label` is its own id, which is what Gephi shows.
  const std::string name = column.name == "label" ? "propagated_label" : column.name;
  detail::cell_parser parser({.name = name, .type = type}, {});
  vertex_attribute attribute{.values = edge_column::empty_of(parser.spec())};
  for (std::size_t row = 0; row < column.cells.size(); ++row) {
    attribute.missing.push_back(column.cells[row].empty());
    detail::push_bits(attribute.values, parser.bits_of(column.cells[row]).value_or(0));
  }
  attribute.values.spec.categories = parser.spec().categories;
  return attribute;
}

void add_to_vertices(const analysis& job, const graph_data& data, write_options& options) {
  std::vector<std::string> rows(data.labels.size());
  for (vertex_id v = 0; v < rows.size(); ++v) {
    if (!std::ranges::binary_search(data.erased, v)) rows[v] = job.cell(v, data.labels);
  }
  for (const result_column& column : columns_of(job, rows)) {
    options.vertex_attributes.push_back(typed(column, type_of(column, job)));
  }
}

// A truss ignores directions, so an arc has the value of its reverse if it has none of its own.
void add_to_edges(const analysis& job, const edge_list& pairs, graph_data& data) {
  std::map<std::pair<vertex_id, vertex_id>, vertex_id> row_of;
  for (vertex_id row = 0; row < pairs.sources.size(); ++row) {
    row_of[{pairs.sources[row], pairs.targets[row]}] = row;
    row_of.insert({{pairs.targets[row], pairs.sources[row]}, row});
  }
  std::vector<std::string> rows(data.edges.sources.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto found = row_of.find({data.edges.sources[i], data.edges.targets[i]});
    if (found != row_of.end()) rows[i] = job.cell(found->second, data.labels);
  }
  // A loop has no truss, and of an edge's numbers only reals can be missing.
  const bool has_gaps = std::ranges::count(rows, "") > 0;
  for (const result_column& column : columns_of(job, rows)) {
    std::erase_if(data.columns,
                  [&](const edge_column& old) { return old.spec.name == column.name; });
    data.columns.push_back(
        typed(column, has_gaps ? column_type::float64 : type_of(column, job)).values);
  }
}

}  // namespace

bool wants_result_graph(const arguments& given) {
  const std::optional<file_format> format =
      detail::format_by_extension(given.text("output").value_or(""));
  if (format == file_format::pajek || format == file_format::sif) {
    throw usage_error("-o writes CSV, or the graph with the result in a .graphml or .gml file");
  }
  if (format != file_format::graphml && format != file_format::gml) return false;
  if (given.has("pairs"))
    throw usage_error("--pairs need not be edges, so -o must name a CSV file");
  return true;
}

void write_result_graph(const std::string& file, const graph& g, const vertex_labels& labels,
                        const analysis_list& jobs) {
  graph_data data = home().copy_out(g, labels);
  write_options options;
  for (const auto& job : jobs) {
    const edge_list* const pairs = job->row_pairs();
    pairs != nullptr ? add_to_edges(*job, *pairs, data) : add_to_vertices(*job, data, options);
  }
  print_notices(write_graph(file, data, options));
}

}  // namespace vespid::app
