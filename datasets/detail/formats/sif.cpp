// Cytoscape's simple interaction format: a row is a vertex, a kind of interaction, and its targets.

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/attributed_edges.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/named_vertices.hpp>

namespace vespid::detail {
namespace {

constexpr std::string_view interaction_column = "interaction";

// Cytoscape's own kinds, and those of Pathway Commons.
constexpr std::string_view usual_interactions =
    "pp pd pr rc cr gl pm mp interacts interacts-with in-complex-with neighbor-of "
    "controls-state-change-of controls-expression-of controls-phosphorylation-of "
    "controls-transport-of controls-production-of controls-transport-of-chemical "
    "catalysis-precedes consumption-controlled-by chemical-affects reacts-with used-to-produce";

// SIF has no comments, and a name may start with either mark.
bool is_sif_remark(std::string_view line) {
  return line.starts_with("# ") || line.starts_with("% ");
}

// Once a file has a tab, only tabs separate, and names may have blanks. There are no quotes.
std::vector<std::string_view> sif_cells(fields line, bool has_tabs) {
  std::vector<std::string_view> cells;
  if (is_sif_remark(line.rest())) return cells;
  while (!line.empty()) {
    const std::string_view text = line.rest();
    const std::size_t end = std::min(text.find_first_of(has_tabs ? "\t" : " "), text.size());
    cells.push_back(trim(text.substr(0, end)));
    line = fields(text.substr(end));
  }
  return cells;
}

bool has_tab(std::string_view text) { return text.find('\t') != npos; }

}  // namespace

bool starts_sif(lines head, bool named_so) {
  const bool has_tabs = has_tab(head.rest());
  bool has_usual_kind = false;
  for (int row = 0; row < 1000; ++row) {
    const std::optional<fields> line = head.next_filled();
    if (!line) break;
    const std::vector<std::string_view> cells = sif_cells(*line, has_tabs);
    if (cells.size() < 2) continue;
    // The extended form is a table, whose later columns are no targets.
    if (named_so) return !is_one_of(cells[1], "interaction interaction_type");
    has_usual_kind = is_one_of(cells[1], usual_interactions) || cells[1] == "interacts with";
    if (!has_usual_kind || cells.size() == 2 || is_number(cells[2]) != is_number(cells[0]))
      return false;
  }
  return named_so ? head.lines_passed() > 0 : has_usual_kind;
}

graph_data read_sif(text_file& file, const read_options& options) {
  const bool has_tabs = has_tab(file.head().rest());
  vertex_numbers numbers;
  attributed_edges edges(file, options);
  for (std::string storage; auto in = file.next_piece(storage);) {
    while (const auto line = in->next_filled()) {
      const std::vector<std::string_view> cells =
          sif_cells(*line, has_tabs || has_tab(line->rest()));
      if (cells.empty()) continue;
      if (cells.size() == 2) {
        in->fail(
            "a SIF row is a vertex alone, or a vertex, an interaction and its targets; if this is "
            "an edge list, give {}",
            option("format", "edges"));
      }
      const vertex_id source = numbers.add(cells[0], file, in->line_number());
      for (std::size_t i = 2; i < cells.size(); ++i) {
        edges.set(interaction_column, cells[1], declared_type::text);
        edges.add(source, numbers.add(cells[i], file, in->line_number()), std::nullopt,
                  in->line_number());
      }
    }
  }
  graph_data data = edges.finish(options.directed_unless_stated);
  data.has_unread_columns = false;  // An interaction is neither a weight nor a time.
  label_vertices(data, numbers.ids());
  return data;
}

void write_sif(graph_output& out, const graph_data& data) {
  const edge_list& edges = data.edges;
  if (edges.directed)
    out.note(compose("a SIF file cannot say that it is directed; read it with {}",
                     option("directed", true)));
  if (has_weights(edges)) out.note("the weights are lost; GraphML keeps them");
  const auto checked = [&](std::string text) {
    if (text.find_first_of("\t\r\n") != npos || trim(text) != text || is_sif_remark(text) ||
        text.starts_with(byte_order_mark)) {
      out.refuse(fmt::format("SIF has no quotes, so it cannot hold {}; GraphML can", quote(text)));
    }
    return text;
  };
  const auto kinds = std::ranges::find_if(data.columns, [](const edge_column& column) {
    return column.spec.name == interaction_column;
  });
  if (data.columns.size() > (kinds == data.columns.end() ? 0 : 1)) {
    out.note("the edges' own columns are lost, but for one named interaction; GraphML keeps them");
  }
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    const std::string kind = kinds == data.columns.end() ? "" : checked(cell_text(*kinds, i));
    out.print("{}\t{}\t{}\n", checked(data.labels[edges.sources[i]]),
              kind.empty() ? "interacts" : kind, checked(data.labels[edges.targets[i]]));
  }
  // Without any tab in the file, a blank would split a name.
  const char* const end = edges.sources.empty() ? "\t\n" : "\n";
  for (const vertex_id v : isolated_vertices(edges)) {
    if (!std::ranges::binary_search(data.erased, v))
      out.print("{}{}", checked(data.labels[v]), end);
  }
}

}  // namespace vespid::detail
