// Matrix Market files. The entry in row i and column j is an edge from i to j.

#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/numbered_lines.hpp>
#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

struct matrix : declared_size {
  bool dense = false;
  bool pattern = false;
  bool complex = false;
  bool general = false;
  bool skew = false;
  vertex_id rows = 0;
  vertex_id columns = 0;

  /// A matrix that is not square is a bipartite graph, with the rows' vertices first.
  [[nodiscard]] vertex_id first_column_vertex() const { return rows == columns ? 0 : rows; }
};

std::string_view take_choice(const lines& in, fields& line, std::string_view choices) {
  const std::string_view word = line.next();
  if (!is_one_of(word, choices)) {
    in.fail("expected one of '{}' in the Matrix Market banner, but found {}", choices, quote(word));
  }
  return word;
}

matrix read_banner(lines& in) {
  const auto is_remark = [](fields line) {
    return line.is_comment() && !starts_matrix_market(line.next());
  };
  std::optional<fields> line = in.next_filled();
  while (line && is_remark(*line)) line = in.next_filled();
  if (!line) in.fail("it ends before the Matrix Market banner");
  take_choice(in, *line, "%%matrixmarket %matrixmarket");
  take_choice(in, *line, "matrix");
  matrix shape;
  shape.dense = is_word(take_choice(in, *line, "coordinate array"), "array");
  const auto field = take_choice(in, *line, "real double integer unsigned-integer complex pattern");
  shape.pattern = is_word(field, "pattern");
  shape.complex = is_word(field, "complex");
  const auto symmetry = take_choice(in, *line, "general symmetric skew-symmetric hermitian");
  shape.general = is_word(symmetry, "general");
  shape.skew = is_word(symmetry, "skew-symmetric");
  if (shape.dense && shape.pattern) in.fail("an array has values, so it cannot be a pattern");
  return shape;
}

std::uint64_t dense_entries(const matrix& shape) {
  const std::uint64_t all = std::uint64_t{shape.rows} * shape.columns;
  if (shape.general) return all;
  return (shape.skew ? all - shape.rows : all + shape.rows) / 2;
}

matrix read_header(text_file& file) {
  lines in = file.head();
  matrix shape = read_banner(in);
  std::optional<fields> line = in.next_data();
  if (!line) in.fail("the file ends before the size line, 'ROWS COLUMNS ENTRIES'; is it cut off?");
  shape.line = in.line_number();
  shape.rows = take_vertex_count(in, *line, "the number of rows");
  shape.columns = take_vertex_count(in, *line, "the number of columns");
  if (shape.rows != shape.columns && !shape.general) in.fail("a symmetric matrix must be square");
  if (shape.columns > no_vertex - shape.first_column_vertex()) {
    in.fail("the rows and columns together pass the limit of {} vertices", no_vertex);
  }
  shape.vertices = shape.first_column_vertex() + shape.columns;
  shape.records = shape.dense ? dense_entries(shape)
                              : take_number<std::uint64_t>(in, *line, "the number of entries");
  expect_end(in, *line);
  file.start_at(in);
  return shape;
}

// Of a complex number, this only tells whether it is zero.
double take_value(const lines& in, fields& line, const matrix& shape) {
  const double value = weight_from(in, take_field(in, line, "a value"));
  if (!shape.complex) return value;
  return std::abs(value) + std::abs(weight_from(in, take_field(in, line, "an imaginary part")));
}

edge_list read_coordinates(text_file& file, const matrix& shape, const read_options& options) {
  const auto parse_line = [&](const lines& in, fields line, edge_list& found) {
    const vertex_id row = take_vertex(in, line, shape.rows);
    const vertex_id column = take_vertex(in, line, shape.columns);
    std::optional<double> weight;
    if (!options.unweighted) {
      if (!shape.pattern) weight = take_value(in, line, shape);
      expect_end(in, line);
    }
    add_edge(found, row, shape.first_column_vertex() + column, weight);
  };
  numbered_edges edges = parse_edge_lines(file, options.share, parse_line);
  check_records(file, shape, edges.listed, "entries");
  return std::move(edges.kept);
}

// An array lists every value, a column at a time; those that are not zero are edges.
edge_list read_array(text_file& file, const matrix& shape, edge_share share) {
  const auto first_row = [&](vertex_id column) {
    return shape.general ? 0 : column + (shape.skew ? 1 : 0);
  };
  edge_list edges;
  edge_list piece;
  std::uint64_t entries = 0;
  vertex_id column = 0;
  vertex_id row = first_row(0);
  for (std::string storage; auto in = file.next_piece(storage);) {
    while (auto line = in->next_data()) {
      const double value = take_value(*in, *line, shape);
      expect_end(*in, *line);
      if (value != 0) add_edge(piece, row, shape.first_column_vertex() + column, value);
      if (++row == shape.rows) row = first_row(++column);
      ++entries;
    }
    move_share(share, piece, edges, 0);
  }
  check_records(file, shape, entries, "entries");
  return edges;
}

void add_mirror_images(edge_list& edges, double sign) {
  for (std::size_t i = 0, stored = edges.sources.size(); i < stored; ++i) {
    if (edges.sources[i] == edges.targets[i]) continue;
    const std::optional<double> weight = weight_at(edges, i);
    add_edge(edges, edges.targets[i], edges.sources[i], weight ? sign * *weight : weight);
  }
}

}  // namespace

graph_data read_matrix_market(text_file& file, const read_options& options) {
  const matrix shape = read_header(file);
  check_vertices(file, shape, options);
  graph_data data{.edges = shape.dense ? read_array(file, shape, options.share)
                                       : read_coordinates(file, shape, options),
                  .labels = {1, shape.vertices}};
  data.edges.directed = shape.general;
  if (shape.rows != shape.columns) {
    data.labels = label_access::make(two_sided_labels{.left = shape.rows, .right = shape.columns});
  }
  if (shape.complex && !options.unweighted) {
    data.edges.weights = {};
    data.has_unread_columns = true;
    file.note(0, "complex values cannot be weights, and are left unread");
  }
  if (!shape.pattern && !shape.complex && !options.unweighted)
    data.edges.duplicates = on_duplicate::sum;
  if (!shape.general && options.directed == true)
    add_mirror_images(data.edges, shape.skew ? -1 : 1);
  return data;
}

void write_matrix_market(graph_output& out, const edge_list& edges) {
  out.print("%%MatrixMarket matrix coordinate {0} {1}\n{2} {2} {3}\n",
            has_weights(edges) ? "real" : "pattern", edges.directed ? "general" : "symmetric",
            edges.num_vertices, edges.sources.size());
  // A symmetric matrix stores its lower triangle.
  const auto& rows = edges.directed ? edges.sources : edges.targets;
  const auto& columns = edges.directed ? edges.targets : edges.sources;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    out.print("{} {}", rows[i] + 1, columns[i] + 1);
    out.print_value(' ', weight_at(edges, i));
    out.write("\n");
  }
}

}  // namespace vespid::detail
