// Edge lists: SNAP, KONECT, CSV and their like. tables/ finds out what the columns are.

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/records.hpp>

namespace vespid::detail {

graph_data read_edge_list(text_file& file, const read_options& options) {
  // A download that failed should not pass for a graph without vertices.
  if (!options.format && file.head_is_whole_file() && !file.head().next_filled()) {
    file.fail(0, "it is empty");
  }
  graph_data data = read_records(file, find_table_layout(file, options), options);
  if (data.labels.size() == 0) file.note(0, "it has no edges");
  for (const std::string_view gap : {"NA", "NULL", "\\N"}) {
    if (!data.labels.find(gap)) continue;
    file.note(0, "{} is read as a vertex; if it stands for a missing end, leave the cell empty",
              quote(gap));
  }
  return data;
}

void write_edge_list(graph_output& out, const graph_data& data) {
  const edge_list& edges = data.edges;
  const std::size_t isolated = isolated_vertices(edges).size();
  if (isolated > data.erased.size()) {
    out.note(fmt::format("{} vertices without edges are lost; every other format keeps them",
                         isolated - data.erased.size()));
  }
  // Spreadsheets expect a header and know no comments; graph programs expect the reverse.
  const bool is_csv = is_word(without_codec_extension(out.path()).extension().string(), ".csv");
  const char separator = is_csv ? ',' : '\t';
  if (!is_csv) {
    print_direction(out, edges.directed);
    out.write("# ");
  } else if (edges.directed) {
    out.note(compose("a CSV file cannot say that it is directed; read it with {}",
                     option("directed", true)));
  }
  out.print("source{}target", separator);
  if (has_weights(edges)) out.print("{}weight", separator);
  if (has_times(data)) out.print("{}time", separator);
  for (const edge_column& column : data.columns) {
    out.print("{}{}", separator, cell_for(column.spec.name));
    if (column.spec.name != time_column) continue;
    out.note(compose("some edges have no time, so read it with {} and {}",
                     option("columns", "time=_"), option("keep", "time")));
  }
  out.write("\n");

  const text_list cells = cells_for(data.labels);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    out.print("{}{}{}", cells[edges.sources[i]], separator, cells[edges.targets[i]]);
    out.print_value(separator, weight_at(edges, i));
    if (!data.times.empty()) out.print("{}{}", separator, cell_text(data.times, i));
    for (const edge_column& column : data.columns) {
      std::string text = cell_text(column, i);
      if (column.spec.type == column_type::category) text = cell_for(std::move(text));
      // Between blanks, an empty cell would be none.
      out.print("{}{}", separator, text.empty() && !is_csv ? "\"\"" : text);
    }
    out.write("\n");
  }
}

}  // namespace vespid::detail
