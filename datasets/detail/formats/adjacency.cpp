// Adjacency lists: a row is a vertex and then its neighbours.

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/records.hpp>
#include <vespid/datasets/detail/text/parse_in_parallel.hpp>

namespace vespid::detail {
namespace {

class adjacency_parser final : public piece_parser {
 public:
  adjacency_parser(char separator, labelled_edges& all) : separator_(separator), all_(all) {}

  void parse(lines& in) override {
    degrees_.clear();
    chosen_.clear();
    while (auto cells = in.next_row(separator_)) {
      cell head = take_cell(in, *cells);
      // As in "1: 2 3".
      if (!head.quoted && head.text.ends_with(':')) head.text.remove_suffix(1);
      const std::string_view source = label_from(in, head, head_scratch_);
      heads_.add(source);
      for (degrees_.push_back(0); !cells->empty(); ++degrees_.back()) {
        std::string_view target;
        if (std::uint64_t value = 0; cells->next_natural(target, value)) {
          neighbours_.add(target, value);
        } else {
          target = label_from(in, take_cell(in, *cells), scratch_);
          neighbours_.add(target);
        }
        all_.choose(source, target, chosen_);
      }
    }
    heads_.resolve(all_.labels, mentioned_);
    neighbours_.resolve(all_.labels, edges_.targets);
    for (std::size_t i = 0; i < degrees_.size(); ++i) {
      edges_.sources.insert(edges_.sources.end(), degrees_[i], mentioned_[i]);
    }
  }

  void hand_over(double pieces) override {
    all_.take(edges_, chosen_, pieces);
    move_to_end(mentioned_, all_.mentioned, pieces);
  }

 private:
  char separator_;
  labelled_edges& all_;
  label_interner::batch heads_;
  label_interner::batch neighbours_;
  std::string head_scratch_;
  std::string scratch_;
  edge_choice chosen_;
  std::vector<std::size_t> degrees_;
  std::vector<vertex_id> mentioned_;
  edge_list edges_;
};

// Commas or semicolons, if the rows make sense with them: no plain cell then has a blank inside.
char separator_of(const lines& head) {
  for (const char separator : {',', ';'}) {
    bool splits = false;
    bool leaves_blanks = false;
    for (lines in = head; auto cells = in.next_row(separator);) {
      for (bool first = true; !cells->empty(); first = false) {
        const cell next = cells->next();
        splits = splits || !first;
        leaves_blanks = leaves_blanks || cells->malformed() ||
                        (!next.quoted && std::ranges::any_of(next.text, is_blank));
      }
      if (leaves_blanks) break;
    }
    if (splits && !leaves_blanks) return separator;
  }
  return blanks;
}

}  // namespace

graph_data read_adjacency(text_file& file, const read_options& options) {
  const char separator = options.separator.value_or(separator_of(file.head()));
  labelled_edges all{.share = options.share};
  all.data.edges.directed = says_directed(file.head(), options);
  file.expect_rows(separator);
  parse_in_parallel<adjacency_parser>(file, separator, all);
  all.number_vertices(file);
  all.data.edges.duplicates = on_duplicate::least;
  return std::move(all.data);
}

void write_adjacency(graph_output& out, const edge_list& edges, const vertex_labels& labels) {
  if (has_weights(edges)) out.note("the weights are lost; every other format keeps them");
  const text_list cells = cells_for(labels);
  const incidence at(edges);
  print_direction(out, edges.directed);
  for (vertex_id v = 0; v < edges.num_vertices; ++v) {
    out.write(cells[v]);
    for (std::size_t i = at.starts[v]; i < at.starts[v + 1]; ++i) {
      out.print(" {}", cells[other_end(edges, at.edges[i], v)]);
    }
    out.write("\n");
  }
}

}  // namespace vespid::detail
