// How to read a graph file or an update stream.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/file_format.hpp>

namespace vespid {

/// A `sign` is + or 1 for a row that inserts its edge, and - or 0 for one that erases it.
enum class column_role : std::uint8_t { source, target, weight, time, skip, sign };

/// Is given the bytes read so far and, unless it is a pipe, the file's size. It is called often,
/// also while a pipe is silent, from any thread but from one at a time. If it throws, so does the
/// read.
using progress_callback = std::function<void(std::uint64_t, std::optional<std::uint64_t>)>;

/// One of `count` readers of a file. Each keeps different edges, and all the vertices.
struct edge_share {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
};

struct read_options {
  std::optional<file_format> format;  ///< Unset: found from the contents.
  std::optional<bool> directed;       ///< Unset: as the file says, else undirected.
  /// The columns of an edge list, in order. Empty: as its header says, else source and target.
  std::vector<column_role> columns;
  /// Between the columns of an edge list; a space stands for any blanks. Unset: found from the
  /// file.
  std::optional<char> separator;
  bool unweighted = false;
  bool drop_loops = false;  ///< A loop then adds its vertex but no edge.
  /// How many vertices a header may declare beyond what the file's edges could touch. Vertices cost
  /// memory, and this keeps a few damaged bytes from claiming all of it.
  std::uint64_t max_isolated = std::uint64_t{1} << 24;
  progress_callback progress;
  /// For read_graph, so that no process need hold all the edges. Each still parses the whole file.
  edge_share share;
  /// Which file of a zip or tar archive to read. Empty: the only one that could be the graph.
  std::string member;
};

}  // namespace vespid
