// Pajek's networks: sections that start with a star, about vertices that are counted from 1.

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/attributed_edges.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/markup.hpp>
#include <vespid/datasets/detail/formats/named_vertices.hpp>
#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

// The parameters that only say how an edge is drawn.
constexpr std::string_view pajek_styles =
    "w c p s a ap lp lr lphi lc la fos font h1 h2 a1 k1 a2 k2";

// A word, or text in quotes. NetworkX leaves quotes inside as they are, so the closing one is that
// which has a blank after it and no other still open.
std::string take_pajek_text(const lines& in, fields& line) {
  const std::string_view text = line.rest();
  if (!text.starts_with('"')) return without_entities(line.next());
  std::size_t end = npos;
  bool is_open = true;
  for (std::size_t at = 0; (at = text.find('"', at + 1)) != npos;) {
    is_open = !is_open;
    if (at + 1 < text.size() && !is_blank(text[at + 1])) continue;
    if (end == npos || !is_open) end = at;
    if (!is_open) break;
  }
  if (end == npos) in.fail("in {}, a quote is not closed", quote(text));
  line = fields(text.substr(end + 1));
  return without_entities(text.substr(1, end - 1));
}

class pajek_reader {
 public:
  pajek_reader(text_file& file, const read_options& options)
      : file_(file), options_(options), edges_(file, options) {}

  graph_data read() {
    for (std::string storage; auto in = file_.next_piece(storage);) {
      while (const auto line = in->next_data()) {
        line->rest().starts_with('*') ? start_section(*in, *line) : read_line(*in, *line);
      }
    }
    if (size_.line == 0) file_.fail(0, "it has no *Vertices line");
    expect_whole_matrix(file_.lines_taken());
    size_.records += edges_.size();
    check_vertices(file_, size_, options_);
    graph_data data = edges_.finish(has_arc_section_ && !has_edge_section_);
    data.labels = {1, size_.vertices};
    if (!labels_.empty() && !label_vertices(data, labels_or_numbers())) note_unfit_names(file_);
    return data;
  }

 private:
  // `other` is a partition, a vector or the like, as a project file has after its network.
  enum class section : std::uint8_t { none, vertices, pairs, lists, matrix, other };

  void start_section(const lines& in, fields line) {
    expect_whole_matrix(in.line_number());
    const std::string_view word = line.next();
    const bool is_second = size_.line != 0 && section_ != section::other;
    if (is_word(word, "*network") ? size_.line != 0 : is_word(word, "*vertices") && is_second) {
      in.fail("it has more than one network; give each a file of its own");
    }
    if (is_word(word, "*network")) {
      section_ = section::none;
    } else if (is_word(word, "*vertices")) {
      if (section_ != section::other) declare_vertices(in, line);
    } else if (is_one_of(word, "*arcs *edges *arcslist *edgeslist *matrix")) {
      start_edges(in, word, line);
    } else if (is_one_of(word, "*partition *vector *permutation *cluster *hierarchy")) {
      section_ = section::other;
    } else if (!is_word(word, "*description")) {
      in.fail("{} is not a section that Vespid reads", quote(word));
    }
  }

  void declare_vertices(const lines& in, fields line) {
    size_ = {.line = in.line_number(), .vertices = take_vertex_count(in, line)};
    if (!line.empty()) first_mode_ = take_vertex_count(in, line, "the size of the first mode");
    if (first_mode_ > size_.vertices) in.fail("the first mode has more vertices than the network");
    section_ = section::vertices;
  }

  void start_edges(const lines& in, std::string_view word, fields line) {
    if (size_.line == 0) in.fail("{} comes before *Vertices", quote(word));
    section_ = is_one_of(word, "*arcs *edges") ? section::pairs : section::lists;
    if (is_word(word, "*matrix")) section_ = section::matrix;
    directed_ = section_ == section::matrix ? first_mode_ == 0 : is_word(word.substr(0, 2), "*a");
    (directed_ ? has_arc_section_ : has_edge_section_) = true;
    entries_ = 0;
    // As in *Arcs :2 "likes".
    relation_ = line.rest().starts_with(':') ? line.next().substr(1) : "";
    if (!relation_.empty() && !line.empty()) relation_ = take_pajek_text(in, line);
  }

  void read_line(const lines& in, fields line) {
    if (section_ == section::none) in.fail("expected *Vertices, but found {}", quote(line.rest()));
    if (section_ == section::vertices) {
      const vertex_id v = take_vertex(in, line, size_.vertices);
      labels_.set(v, take_pajek_text(in, line));
      ++size_.records;
    } else if (section_ == section::pairs) {
      read_pair(in, line);
    } else if (section_ == section::lists) {
      const vertex_id source = take_listed(in, line);
      while (!line.empty()) add(in, source, take_listed(in, line), relation_);
    } else if (section_ == section::matrix) {
      while (!line.empty()) read_entry(in, line.next());
    }
  }

  void read_pair(const lines& in, fields line) {
    std::string_view relation = relation_;
    if (fields(line).next().ends_with(':')) {
      relation = line.next();
      relation.remove_suffix(1);
    }
    const vertex_id source = take_vertex(in, line, size_.vertices);
    const vertex_id target = take_vertex(in, line, size_.vertices);
    const std::string_view third = fields(line).next();
    if (is_number(third) || third.find_first_of("+-.0123456789") == 0) {
      // igraph writes NaN for an edge that has no weight.
      edges_.set("weight", is_word(line.next(), "nan") ? "" : third);
    }
    while (!line.empty()) {
      if (line.rest().starts_with('[')) {
        edges_.set("intervals", line.rest());
        break;
      }
      const std::string key = take_pajek_text(in, line);
      const std::string value = take_pajek_text(in, line);
      if (!is_one_of(key, pajek_styles)) edges_.set(key == "l" ? "label" : key, value);
    }
    add(in, source, target, relation);
  }

  // In a list, Pajek lets a minus sign stand before a vertex, and takes no notice of it.
  vertex_id take_listed(const lines& in, fields& line) const {
    if (line.rest().starts_with('-')) line = fields(line.rest().substr(1));
    return take_vertex(in, line, size_.vertices);
  }

  // A two-mode matrix has a row for each vertex of the first mode, and a column for each other one.
  [[nodiscard]] std::uint64_t matrix_width() const { return size_.vertices - first_mode_; }
  [[nodiscard]] std::uint64_t matrix_size() const {
    return matrix_width() * (first_mode_ == 0 ? size_.vertices : first_mode_);
  }

  void read_entry(const lines& in, std::string_view text) {
    if (entries_ == matrix_size()) in.fail("the matrix has more than its {} entries", entries_);
    const auto source = static_cast<vertex_id>(entries_ / matrix_width());
    const auto target = static_cast<vertex_id>(first_mode_ + (entries_++ % matrix_width()));
    if (weight_from(in, text) == 0) return;
    edges_.set("weight", text);
    add(in, source, target, relation_);
  }

  void expect_whole_matrix(std::uint64_t line) const {
    if (section_ != section::matrix || entries_ == matrix_size()) return;
    file_.fail(line, "the matrix ends after {} of its {} entries; is it cut off?", entries_,
               matrix_size());
  }

  void add(const lines& in, vertex_id source, vertex_id target, std::string_view relation) {
    if (!relation.empty()) edges_.set("relation", relation);
    edges_.add(source, target, directed_, in.line_number());
  }

  [[nodiscard]] text_list labels_or_numbers() const {
    const text_list given = labels_.in_order(size_.vertices);
    text_list all;
    for (std::size_t v = 0; v < given.size(); ++v) {
      all.push_back(given[v].empty() ? std::to_string(v + 1) : given[v]);
    }
    return all;
  }

  text_file& file_;
  const read_options& options_;
  declared_size size_;
  vertex_id first_mode_ = 0;  // 0 unless the network has two modes.
  vertex_names labels_;
  attributed_edges edges_;
  bool has_arc_section_ = false;
  bool has_edge_section_ = false;

  // Of the section that is being read.
  section section_ = section::none;
  bool directed_ = false;
  std::string relation_;
  std::uint64_t entries_ = 0;
};

// Pajek has no way to escape a quote or a line break, so they become entities, as igraph has it.
// NetworkX would take a backslash for an escape.
std::string pajek_escaped(std::string_view label) {
  const bool has_entities = without_entities(label) != label;
  std::string escaped;
  for (const char c : label) {
    const bool is_special =
        c == '"' || c == '\n' || c == '\r' || c == '\\' || (c == '&' && has_entities);
    escaped += is_special ? fmt::format("&#{};", int{c}) : std::string{c};
  }
  return escaped;
}

}  // namespace

bool starts_pajek(lines head) {
  std::optional<fields> line = head.next_data();
  if (!line) return false;
  const std::string_view word = line->next();
  return is_word(word, "*network") || (is_word(word, "*vertices") && is_number(line->next()));
}

graph_data read_pajek(text_file& file, const read_options& options) {
  return pajek_reader(file, options).read();
}

void write_pajek(graph_output& out, const graph_data& data) {
  const edge_list& edges = data.edges;
  refuse_infinities(out, edges, "Pajek");
  out.print("*Vertices {}\n", edges.num_vertices);
  for (vertex_id v = 0; v < edges.num_vertices; ++v) {
    out.print("{} \"{}\"\n", v + 1, pajek_escaped(data.labels[v]));
  }
  out.write(edges.directed ? "*Arcs\n" : "*Edges\n");
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    out.print("{} {}", edges.sources[i] + 1, edges.targets[i] + 1);
    out.print_value(' ', weight_at(edges, i));
    out.write("\n");
  }
}

}  // namespace vespid::detail
