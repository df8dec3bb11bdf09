// How to read a graph file or an update stream.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <vespid/datasets/file_format.hpp>
#include <vespid/graph/column.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/device.hpp>

namespace vespid {

/// A `sign` is +, 1, add or insert for a row that inserts its edge, and -, 0, delete or remove for
/// one that erases it.
enum class column_role : std::uint8_t { source, target, weight, time, skip, sign };

/// As set_columns takes it: src, dst, weight, time, _ or sign.
std::string_view role_name(column_role role);

/// The enumerator's own name.
std::string_view rule_name(on_duplicate rule);
/// Throws invalid_input, listing the rules, if none has this name.
on_duplicate rule_named(std::string_view name);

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

  /// In place of `columns`: a header's names for some roles, or numbers from 1. "_" is no column.
  std::map<column_role, std::string> named_columns;
  std::vector<std::string> keep;  ///< Further columns to read, named likewise.
  /// For kept columns, whose type is otherwise found from their cells, and for a native file's
  /// untyped ones.
  std::map<std::string, column_type, std::less<>> column_types;
  std::optional<bool> header;  ///< Whether the first row is one. Unset: found from its words.
  bool bipartite = false;      ///< Keeps the two ends' ids apart, as L1 and R1.
  /// How rows that repeat a pair become one edge. Unset: as the format says, if it does.
  std::optional<on_duplicate> duplicates;
  std::optional<vespid::time_unit> time_unit;  ///< What times that are plain numbers count.
  std::string time_format;                     ///< A pattern for strptime, which may also have %f.
  bool directed_unless_stated = false;         ///< For a file that says nothing of directions.
  /// Where an update_reader looks its ids up, sorts and keeps its window. The result is the same on
  /// any.
  vespid::device device = vespid::device::cpu();
  /// Only the rows of the range of time [from, to), and their vertices. Each is a date, a number in
  /// the times' own unit, or empty.
  std::string from;
  std::string to;
  bool keeps_erasures = false;  ///< As read_events does.

  /// Sets `columns` from such as {"src", "dst", "_", "time"}, or `named_columns` from such as
  /// {"src=payer", "dst=payee"}. Throws invalid_input if they are neither.
  void set_columns(std::span<const std::string> items);
  /// Without what describes one file alone: its format, its columns and how they are written.
  [[nodiscard]] read_options for_another_file() const;
  [[nodiscard]] bool has_range() const { return !from.empty() || !to.empty(); }
  /// Whether they say anything of a table's columns.
  [[nodiscard]] bool mention_columns() const {
    return !columns.empty() || !named_columns.empty() || !keep.empty();
  }
};

}  // namespace vespid
