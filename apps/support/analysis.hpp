// Something to compute on a graph. A command runs it once, and `replay --track` after each batch.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/replay.hpp>

#include "command.hpp"
#include "graph_home.hpp"
#include "report.hpp"

namespace vespid::app {

class analysis {
 public:
  virtual ~analysis() = default;

  /// Its phase in `ms`, and its key in a replay's lines.
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual bool uses_weights() const { return false; }

  /// Whether a lesser weight is a closer tie, as in a distance. Else a greater one is.
  [[nodiscard]] virtual bool takes_weights_for_lengths() const { return false; }

  /// Shown a whole file's rows, before they become a graph.
  virtual void survey(const graph_data& /*data*/) {}
  /// Told that a file has an unread column and no weights. Fails if the result would mislead.
  virtual void check_unread_columns() const {}
  /// Fails if the options name something that a whole file should have had.
  virtual void check_input(const graph& /*g*/, const graph_data& /*data*/) {}
  /// Called before each run, and on the graph that a replay starts from. It is not timed.
  virtual void prepare(const graph& /*g*/, const vertex_labels& /*labels*/) {}
  /// The timed part.
  virtual void run(const graph& g) = 0;
  /// What a replay calls in its place: first with no changes, and then with those of every batch.
  virtual void follow(const graph& g, const changes& /*made*/) { run(g); }
  /// Sums up the last result.
  virtual facts summarize(const graph& g, const vertex_labels& labels) = 0;
  /// Brings the last result to the host, if summarize did without it.
  virtual void fetch() {}

  /// Called when a replay has ended, to tell of options that came to nothing.
  virtual void notice_unused() const {}

  /// What a replay's checkpoint must keep for it, beside the graph.
  virtual void save(replay_notes& /*notes*/) const {}
  virtual void restore(const replay_notes& /*notes*/) {}

  // These follow summarize and fetch.

  /// Throws error unless a serial method agrees, on the graph's `edges`, each once and in order.
  virtual void verify(const graph& g, const edge_list& edges) const = 0;
  [[nodiscard]] virtual std::string_view column_name() const = 0;
  /// The one of those columns that holds real numbers, if any.
  [[nodiscard]] virtual std::string_view real_column() const { return ""; }
  /// Null if -o has a row for each vertex. Else it has one for each of these pairs.
  [[nodiscard]] virtual const edge_list* row_pairs() const { return nullptr; }
  /// A row's value, as a CSV cell.
  [[nodiscard]] virtual std::string cell(vertex_id v, const vertex_labels& labels) const = 0;
};

using analysis_list = std::vector<std::unique_ptr<analysis>>;

/// What the weights are to those of the jobs that use them.
weight_meaning meaning_for(const analysis_list& jobs);

/// All of a command that reads a file, runs one analysis and reports.
void analyse_file(const arguments& given, std::unique_ptr<analysis> job);

/// Fails before the work is done, if -o cannot be written or names an input.
void check_csv_output(const arguments& given);
/// A row for each vertex that is not `erased`, and a column for each analysis.
void write_csv(const std::string& file, const vertex_labels& labels,
               std::span<const vertex_id> erased, const analysis_list& jobs);

/// A label as a JSON number if all are numbers and this one fits 64 bits, else as text.
fact::value_type label_value(const std::string& label, const vertex_labels& labels);

}  // namespace vespid::app
