// The steps of a command that reads a file, computes one result and reports it:
//
//   analysis job(given, backend);
//   job.build();
//   const auto found = job.timed("cores", [&] { return core_numbers(job.graph()); });
//   job.report(summary, table, verify);
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/streams/tracker.hpp>

#include "command.hpp"
#include "report.hpp"
#include "with_progress.hpp"

namespace vespid::app {

class analysis {
 public:
  /// Checks the options that all such commands have, and reads the file. With `wants_arcs`,
  /// its rows are directed unless the file or an option says otherwise.
  analysis(const arguments& given, graph_backend& backend, bool wants_arcs = false);

  /// The file's rows, which are whole only until build().
  [[nodiscard]] const graph_data& rows() const { return data_; }
  [[nodiscard]] const vertex_labels& labels() const { return data_.labels; }

  void build(weight_meaning weights = weight_meaning::strengths);
  [[nodiscard]] const vespid::graph& graph() const { return backend_.local(); }
  [[nodiscard]] tracked_graph tracked() const { return {backend_, labels(), false}; }

  /// Returns work(), whose time is the phase `name`, and whose errors show the file's ids.
  template <class Work>
  auto timed(std::string_view name, Work work) try {
    clock_.restart();
    auto result = with_progress(name, work);
    clock_.lap(name);
    return result;
  } catch (error& failure) {
    failure.set_message(with_labels(failure.message(), labels()));
    throw;
  }

  /// As read_vertex_groups. Throws invalid_input if the file leaves a vertex out.
  [[nodiscard]] std::vector<vertex_id> groups_in(const std::string& file) const;
  /// A vertex's label as a fact has it.
  [[nodiscard]] fact::value_type label(vertex_id v) const {
    return label_value(labels()[v], labels());
  }

  /// The fact `top`, as --top asks for it.
  [[nodiscard]] fact top(const device_array<double>& scores) const;

  /// With --verify, verify(edges) must throw unless a serial method agrees on those edges, which
  /// are the graph's, each once and in order.
  void report(const facts& summary, const result_table& table,
              const std::function<void(const edge_list&)>& verify);

 private:
  const arguments& given_;
  graph_backend& backend_;
  read_options reading_;
  graph_options building_;
  std::uint64_t listed_;
  stopwatch clock_;
  graph_data data_;
};

/// Reads a file with progress, and prints its notices.
graph_data read_input(graph_backend& backend, const std::string& file, read_options options);

/// The vertices that an option lists, with commas between, or else the one whose id is its whole
/// text. Nothing if it is absent. Throws invalid_input for an id that the labels lack.
std::optional<std::vector<vertex_id>> vertices_named(const arguments& given, std::string_view name,
                                                     const vertex_labels& labels);

/// Fails before the work is done, if -o cannot be written or names an input.
void check_result_output(const arguments& given);

/// For a result whose rows are neither the vertices nor edges.
void require_csv_output(const arguments& given);

/// `iterations` and `converged`, with a notice that ends in `advice` if it did not.
facts convergence_facts(std::uint32_t iterations, bool converged, std::string_view advice);

}  // namespace vespid::app
