// All that a graph file can hold, in host memory, and the way between that and a live graph.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/edge_column.hpp>
#include <vespid/datasets/file_format.hpp>
#include <vespid/datasets/labels.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid {

struct event_data;

/// A column of vertices in host memory.
struct vertex_values {
  std::vector<vertex_id> vertices;  ///< Those that have a value, each once.
  edge_column values;               ///< One for each of them.

  friend bool operator==(const vertex_values&, const vertex_values&) = default;
};

struct graph_data {
  /// An edge that the file repeats is repeated here, and `edges.duplicates` says what that means.
  edge_list edges;
  vertex_labels labels;  ///< One for each vertex.
  edge_column times;     ///< None, or a number or a date for each edge.
  std::vector<edge_column> columns;
  std::vector<vertex_id> erased;  ///< Ids that are no longer vertices, ascending.
  /// Empty, or what each row does. Only read_events gives rows that erase.
  std::vector<update_kind> kinds;
  /// If the edges are an event graph's pairs: its events. See event_data.hpp.
  std::shared_ptr<const event_data> events;
  std::vector<vertex_values> vertex_columns;

  // How it was read. Writing ignores these.
  file_format format = file_format::edges;
  std::optional<std::string> position;  ///< A checkpoint's, as saved_position gives it.
  bool has_unread_columns = false;  ///< Whether the file has values that may be weights or times.
  std::vector<message> notices;     ///< What a user should be told.
};

/// The graph with the data's edges, columns and erased vertices. Its columns, and then its times
/// as the column `time`, come before those that the options name. Throws repeated_edge, naming the
/// labels, if a weighted pair repeats and `edges.duplicates` does not say what that means.
graph build_graph(const graph_data& data, graph_options options = {});

/// A copy of the graph, to be written. Without labels, each vertex is labelled with its id. The
/// column `time` becomes the times, if every edge has one.
graph_data export_graph(const graph& g, vertex_labels labels = {});

/// The message, with the vertices that it names under their labels.
message with_labels(const message& said, const vertex_labels& labels);

struct merged_rows {
  graph_data data;  ///< Each edge once, in order. Undirected ones have their smaller end first.
  message notice;   ///< Empty if no rows were merged.
};
/// Makes one edge of the rows that repeat a pair, by the data's rule or else the sum.
merged_rows merge_repeats(const graph_data& rows);
/// How many edges that would leave.
std::uint64_t count_pairs(const edge_list& rows);

/// What a graph's weights are to the algorithms that will run on it.
enum class weight_meaning : std::uint8_t { unknown, lengths, strengths, both };

namespace detail {
/// build_graph with another rule than the data's own.
graph build_by_rule(const graph_data& data, graph_options options,
                    std::optional<on_duplicate> rule);
}  // namespace detail

}  // namespace vespid
