// The DIMACS challenges' files: `p sp` and `p max` have arcs, `p edge` and `p col` have edges.

#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/numbered_lines.hpp>
#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

struct problem : declared_size {
  bool has_arcs = false;
  bool has_capacities = false;

  [[nodiscard]] std::string_view record_letter() const { return has_arcs ? "a" : "e"; }
};

bool is_remark(const fields& line) { return is_word(line.rest().substr(0, 1), "c"); }

problem read_problem(text_file& file) {
  lines in = file.head();
  std::optional<fields> line = in.next_data();
  while (line && is_remark(*line)) line = in.next_data();
  if (!line) file.fail(0, "it ends before a problem line such as 'p sp VERTICES ARCS'");
  if (const std::string_view text = line->rest(); !is_word(line->next(), "p")) {
    in.fail("expected a problem line such as 'p sp VERTICES ARCS', but found {}", quote(text));
  }
  const std::string_view kind = take_field(in, *line, "the kind of problem");
  if (!is_dimacs_problem(kind)) {
    in.fail("the problem {} is not one of sp, max, edge and col", quote(kind));
  }
  problem header{{.line = in.line_number(),
                  .vertices = take_vertex_count(in, *line),
                  .records = take_number<std::uint64_t>(in, *line, "the number of edges")}};
  header.has_arcs = is_one_of(kind, "sp max");
  header.has_capacities = is_word(kind, "max");
  expect_end(in, *line);
  file.start_at(in);
  return header;
}

// Passes over what describes the problem and not the graph: a flow's source and sink, the weight of
// a vertex, and a geometric generator's dimensions, points and parameters.
void skip_description(const lines& in, std::string_view letter, fields line,
                      const problem& header) {
  if (is_word(letter, "n")) {
    take_vertex(in, line, header.vertices);
  } else if (is_word(letter, "p")) {
    in.fail("a second problem line; the first is line {}", header.line);
  } else if (header.has_arcs || !is_one_of(letter, "d v x")) {
    in.fail("expected a line that starts with '{}', 'n' or 'c', but found {}",
            header.record_letter(), quote(letter));
  }
}

}  // namespace

graph_data read_dimacs(text_file& file, const read_options& options) {
  const problem header = read_problem(file);
  check_vertices(file, header, options);
  const auto parse_line = [&](const lines& in, fields line, edge_list& found) {
    if (is_remark(line)) return;
    if (const std::string_view letter = line.next(); !is_word(letter, header.record_letter())) {
      skip_description(in, letter, line, header);
      return;
    }
    const vertex_id source = take_vertex(in, line, header.vertices);
    const vertex_id target = take_vertex(in, line, header.vertices);
    const bool weighted = header.has_arcs || !line.empty();
    add_edge(found, source, target, weighted ? take_weight(in, line, options) : std::nullopt);
    expect_end(in, line);
  };
  auto [edges, listed] = parse_edge_lines(file, options.share, parse_line);
  check_records(file, header, listed, header.has_arcs ? "arcs" : "edges");
  edges.directed = header.has_arcs;
  edges.duplicates =
      header.has_capacities && !options.unweighted ? on_duplicate::sum : on_duplicate::least;
  return {.edges = std::move(edges), .labels = {1, header.vertices}};
}

void write_dimacs(graph_output& out, const edge_list& edges) {
  // The challenges' programs would read 0.5 as 0, and 1e+16 as 1.
  constexpr std::int64_t most = std::int64_t{1} << 53;
  refuse_weights(out, edges, "DIMACS", -most, most);
  if (edges.directed && !has_weights(edges)) out.note("every arc is given the weight 1");
  out.print("p {} {} {}\n", edges.directed ? "sp" : "edge", edges.num_vertices,
            edges.sources.size());
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    out.print("{} {} {}", edges.directed ? 'a' : 'e', edges.sources[i] + 1, edges.targets[i] + 1);
    const std::optional<double> weight = weight_at(edges, i);
    out.print_value(' ', edges.directed ? weight.value_or(1) : weight);
    out.write("\n");
  }
}

}  // namespace vespid::detail
