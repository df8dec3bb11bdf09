// METIS files, which the 10th DIMACS challenge uses: a header, and then a line for each vertex.

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/metis_header.hpp>
#include <vespid/datasets/detail/formats/shares.hpp>
#include <vespid/datasets/detail/text/parse_in_parallel.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {
namespace {

// Every edge should be listed twice: once `up`, from its smaller end, and once `down`.
struct neighbour_lists {
  edge_list up;  // Loops are here too.
  edge_list down;
  std::uint64_t listed_up = 0;  // These count the edges of other shares too.
  std::uint64_t listed_down = 0;
  std::uint64_t loops = 0;
  std::uint64_t imbalance = 0;  // Hashes added for `up` and taken away for `down`.
};

// Finds each vertex's line. A blank line is a vertex without neighbours, so only comments do not
// count.
struct vertex_lines {
  std::uint64_t header = 0;
  std::vector<std::uint64_t> comments;

  [[nodiscard]] std::uint64_t vertices_in(std::uint64_t lines_so_far) const {
    return lines_so_far - header - comments.size();
  }
  [[nodiscard]] std::uint64_t line_of(vertex_id v) const {
    std::uint64_t line = header + 1 + v;
    for (const std::uint64_t comment : comments) line += comment <= line ? 1 : 0;
    return line;
  }
};

void reserve_like(edge_list& list, const edge_list& model) {
  reserve_large(list.sources, model.sources.capacity());
  reserve_large(list.targets, model.targets.capacity());
}

class metis_parser final : public piece_parser {
 public:
  metis_parser(const metis_header& header, const read_options& options, vertex_lines& places,
               neighbour_lists& all)
      : header_(header), options_(options), places_(places), all_(all) {}

  void begin(const lines& piece) override {
    vertex_ = places_.vertices_in(piece.lines_passed());
    const auto has = [&](char mark) { return piece.rest().find(mark) != std::string_view::npos; };
    if (!has('%') && !has('#')) return;
    for (lines in = piece; const auto line = in.next();) {
      if (line->is_comment()) places_.comments.push_back(in.line_number());
    }
  }

  void parse(lines& in) override {
    while (const auto line = in.next()) {
      if (line->is_comment()) continue;
      if (vertex_ < header_.vertices) {
        parse_list(in, *line, static_cast<vertex_id>(vertex_++));
      } else if (!line->empty()) {
        in.fail("more vertices than the {} that line {} declares; a blank line counts as one",
                header_.vertices, header_.line);
      }
    }
  }

  void hand_over(double pieces) override {
    // The first lines list nearly all their edges up, so they say little of how many go down.
    all_.listed_up += move_share(options_.share, own_.up, all_.up, pieces);
    if (all_.down.sources.empty()) reserve_like(all_.down, all_.up);
    all_.listed_down += move_share(options_.share, own_.down, all_.down, 0);
    all_.loops += std::exchange(own_.loops, 0);
    all_.imbalance += std::exchange(own_.imbalance, 0);
  }

 private:
  void parse_list(const lines& in, fields line, vertex_id v) {
    for (std::uint64_t i = 0; i < header_.vertex_values; ++i) {
      take_number<double>(in, line, "the vertex size or weight that the header's fmt promises");
    }
    while (!line.empty()) {
      const vertex_id other = take_vertex(in, line, header_.vertices);
      const auto weight = header_.edge_weights ? take_weight(in, line, options_) : std::nullopt;
      add_edge(v <= other ? own_.up : own_.down, v, other, weight);
      const std::uint64_t hash =
          mix(mix(edge_key(v, other, false)) + std::bit_cast<std::uint64_t>(weight.value_or(1)));
      if (v == other) {
        ++own_.loops;
      } else {
        own_.imbalance += v < other ? hash : -hash;
      }
    }
  }

  const metis_header& header_;
  const read_options& options_;
  vertex_lines& places_;
  neighbour_lists& all_;
  neighbour_lists own_;
  std::uint64_t vertex_ = 0;
};

// Fails at the first arc of `listed` that is not in `mirror` the other way round.
void check_mirrored(const text_file& file, const vertex_lines& places, const edge_list& listed,
                    const edge_list& mirror) {
  std::vector<std::uint64_t> reversed(mirror.sources.size());
  for (std::size_t i = 0; i < reversed.size(); ++i) {
    reversed[i] = edge_key(mirror.targets[i], mirror.sources[i], true);
  }
  sort_distinct(reversed);
  for (std::size_t i = 0; i < listed.sources.size(); ++i) {
    const vertex_id u = listed.sources[i];
    const vertex_id v = listed.targets[i];
    if (u == v || std::ranges::binary_search(reversed, edge_key(u, v, true))) continue;
    file.fail(places.line_of(u),
              "vertex {0} lists {1}, but vertex {1} (line {2}) does not list {0}; {3} "
              "reads the lists as arcs",
              u + 1, v + 1, places.line_of(v), option("directed", true));
  }
}

// Without a final newline, a last vertex that has no neighbours leaves no trace. The file is known
// not to be cut off, since all its edges are there.
void check_vertex_count(text_file& file, const metis_header& header, const neighbour_lists& lists,
                        std::uint64_t found) {
  if (found >= header.vertices) return;
  if (found + 1 == header.vertices && header.vertex_values == 0 && lists.imbalance == 0 &&
      lists.listed_up == header.records) {
    file.note(0, "the last vertex has no line, and is taken to have no neighbours");
    return;
  }
  file.fail(file.lines_taken(),
            "the file ends after {} of the {} vertices that line {} declares; is it cut off? (A "
            "vertex without neighbours needs a blank line.)",
            found, header.vertices, header.line);
}

// Writers disagree on whether a loop is an edge or half of one, and directed files count arcs.
void check_edge_count(const text_file& file, const metis_header& header,
                      const neighbour_lists& lists, bool directed) {
  const std::uint64_t listed = lists.listed_up + lists.listed_down;
  const auto is_twice_edges = [&](std::uint64_t ends) {
    return ends % 2 == 0 && ends / 2 == header.records;
  };
  if (is_twice_edges(listed) || is_twice_edges(listed + lists.loops)) return;
  if (directed && listed == header.records) return;
  file.fail(header.line,
            "the header declares {} edges, each to be listed from both ends, but the file lists "
            "{} neighbours",
            header.records, listed);
}

}  // namespace

metis_header parse_metis_header(const lines& in, fields line) {
  metis_header header{{.line = in.line_number(),
                       .vertices = take_vertex_count(in, line),
                       .records = take_number<std::uint64_t>(in, line, "the number of edges")}};
  // The digits of fmt stand for vertex sizes, vertex weights and edge weights.
  const unsigned digits = line.empty() ? 0 : take_number<unsigned>(in, line, "the header's fmt");
  const unsigned sizes = digits / 100;
  const unsigned vertex_weights = digits / 10 % 10;
  if (sizes > 1 || vertex_weights > 1 || digits % 10 > 1) {
    in.fail("fmt must be up to three digits, each 0 or 1, not {}", digits);
  }
  const unsigned ncon = line.empty() ? 0 : take_number<unsigned>(in, line, "the header's ncon");
  if (ncon > 0 && vertex_weights == 0) {
    in.fail("ncon is {}, but fmt {} says that vertices have no weights", ncon, digits);
  }
  expect_end(in, line);
  header.vertex_values = std::uint64_t{sizes} + std::max(ncon, vertex_weights);
  header.edge_weights = digits % 10 == 1;
  return header;
}

graph_data read_metis(text_file& file, const read_options& options) {
  lines head = file.head();
  const std::optional<fields> first = head.next_data();
  if (!first) file.fail(0, "it ends before the METIS header, 'VERTICES EDGES'");
  const metis_header header = parse_metis_header(head, *first);
  file.start_at(head);

  vertex_lines places{.header = header.line};
  neighbour_lists lists;
  parse_in_parallel<metis_parser>(file, header, options, places, lists);
  check_vertex_count(file, header, lists, places.vertices_in(file.lines_taken()));

  const bool directed = options.directed.value_or(false);
  const bool halves_differ = lists.imbalance != 0;
  if (!directed && halves_differ) {
    check_mirrored(file, places, lists.up, lists.down);
    check_mirrored(file, places, lists.down, lists.up);
    file.note(0, "the two ends of an edge do not always list it alike; the least weight is kept");
  }
  check_edge_count(file, header, lists, directed);
  if (header.vertex_values > 0) file.note(0, "the vertices' sizes and weights are left unread");
  if (directed || halves_differ) move_to_end(lists.down, lists.up, 0);
  lists.up.duplicates = on_duplicate::least;
  return {.edges = std::move(lists.up), .labels = {1, header.vertices}};
}

void write_metis(graph_output& out, const edge_list& edges) {
  if (edges.directed) {
    out.refuse(
        compose("a METIS file has no directions; {} lets them go", option("directed", false)));
  }
  if (edges.sources.empty()) out.refuse("METIS needs at least one edge");
  refuse_loops(out, edges, "METIS");
  refuse_weights(out, edges, "METIS", 1, std::numeric_limits<std::int32_t>::max());
  const incidence at(edges);
  out.print("{} {}{}\n", edges.num_vertices, edges.sources.size(), has_weights(edges) ? " 1" : "");
  for (vertex_id v = 0; v < edges.num_vertices; ++v) {
    for (std::size_t i = at.starts[v]; i < at.starts[v + 1]; ++i) {
      out.print("{}{}", i == at.starts[v] ? "" : " ", other_end(edges, at.edges[i], v) + 1);
      out.print_value(' ', weight_at(edges, at.edges[i]));
    }
    out.write("\n");
  }
}

}  // namespace vespid::detail
