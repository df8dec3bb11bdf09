// Each format's reader and writer. docs/formats.md and docs/exchange.md have the rules that they
// follow.
//
// A reader gives the edges and the labels, and says whether the file calls itself directed.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/text/text_file.hpp>
#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/datasets/write_graph.hpp>

namespace vespid::detail {

/// vespid::read_graph, from a source that is open.
graph_data read_graph(byte_source& source, const read_options& options);

graph_data read_metis(text_file& file, const read_options& options);
graph_data read_dimacs(text_file& file, const read_options& options);
graph_data read_matrix_market(text_file& file, const read_options& options);
graph_data read_edge_list(text_file& file, const read_options& options);
graph_data read_adjacency(text_file& file, const read_options& options);
graph_data read_graphalytics(text_file& file, const read_options& options);
graph_data read_updates(text_file& file, const read_options& options);
graph_data read_graphml(text_file& file, const read_options& options);
graph_data read_gml(text_file& file, const read_options& options);
graph_data read_pajek(text_file& file, const read_options& options);
graph_data read_sif(text_file& file, const read_options& options);
/// A native file or a checkpoint, to its end.
graph_data read_native(byte_source& source, const read_options& options);
/// The graph of a native file, which may be followed by more.
graph_data read_stored_graph(byte_source& source, edge_share share = {});

// Whether a file's head is that of the format. Without its name, SIF takes a usual interaction.
bool starts_gml(std::string_view head);
bool starts_pajek(lines head);
bool starts_sif(lines head, bool named_so);

/// Some collections write the banner with one %.
inline bool starts_matrix_market(std::string_view word) {
  if (word.starts_with("%%")) word.remove_prefix(1);
  constexpr std::string_view banner = "%matrixmarket";
  return is_word(word.substr(0, banner.size()), banner);
}

/// The word after a problem line's `p`.
inline bool is_dimacs_problem(std::string_view word) {
  return is_one_of(word, "sp max edge edges col");
}

/// Whether it starts as a native file does, or as one that is damaged or cut off would.
bool is_native(byte_source& source);

/// The file of this extension that goes with a Graphalytics `.e` file, compressed or not.
std::optional<std::filesystem::path> graphalytics_companion(const byte_source& edges,
                                                            std::string_view extension);

/// A file being written, and what its format could not hold.
class graph_output : public output_file {
 public:
  explicit graph_output(const std::filesystem::path& file) : output_file(file), path_(file) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void note(const message& loss) {
    notices_.push_back(
        compose("{}: {}", message::place{path_ == "-" ? "standard output" : path_.string()}, loss));
  }
  void note_renumbering(const vertex_labels& labels) {
    note(fmt::format("the vertices' own ids are lost: they are numbered from 1, so {} is 1",
                     quote(labels[0])));
  }
  std::vector<message> take_notices() { return std::move(notices_); }

  [[noreturn]] void refuse(const message& cause) const {
    throw invalid_input(compose("cannot write {}: {}", message::place{path_.string()}, cause));
  }

  /// A number after a separator, or nothing.
  void print_value(char separator, std::optional<double> value) {
    if (value) print("{}{}", separator, *value);
  }

 private:
  std::filesystem::path path_;
  std::vector<message> notices_;
};

// What a format's own tools would refuse or misread is not written. `format` is its name in words.
void refuse_loops(const graph_output& out, const edge_list& edges, std::string_view format);
void refuse_infinities(const graph_output& out, const edge_list& edges, std::string_view format);
/// Unless every weight is a whole number in the range.
void refuse_weights(const graph_output& out, const edge_list& edges, std::string_view format,
                    std::int64_t least, std::int64_t most);

// Those that take an edge_list need it as merge_repeats gives it, but for DIMACS arcs.
void write_metis(graph_output& out, const edge_list& edges);
void write_dimacs(graph_output& out, const edge_list& edges);
void write_matrix_market(graph_output& out, const edge_list& edges);
void write_edge_list(graph_output& out, const graph_data& data);
void write_adjacency(graph_output& out, const edge_list& edges, const vertex_labels& labels);
void write_graphalytics(graph_output& out, const edge_list& edges, const vertex_labels& labels);
void write_updates(graph_output& out, const edge_list& edges, const vertex_labels& labels);
void write_graphml(graph_output& out, const graph_data& data,
                   std::span<const vertex_attribute> attributes);
void write_gml(graph_output& out, const graph_data& data,
               std::span<const vertex_attribute> attributes);
void write_pajek(graph_output& out, const graph_data& data);
void write_sif(graph_output& out, const graph_data& data);
void write_native(graph_output& out, const graph_data& data);

/// Each label as it is written in a row.
inline text_list cells_for(const vertex_labels& labels) {
  text_list cells;
  for (vertex_id v = 0; v < labels.size(); ++v) cells.push_back(cell_for(labels[v]));
  return cells;
}

/// SNAP's way of saying it, which edge lists, adjacency lists and update streams share.
inline void print_direction(output_file& out, bool directed) {
  out.write(directed ? "# Directed graph\n" : "# Undirected graph\n");
}

}  // namespace vespid::detail
