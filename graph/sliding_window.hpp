// A graph of recent edges: each batch also erases those whose latest time has grown too old.
//
//   sliding_window last_hour(3600, {.directed = true});
//   changes made = last_hour.apply({.sources = from, .targets = to}, times);
//   auto ranks = pagerank(last_hour.graph());
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <vespid/graph/graph.hpp>

namespace vespid {
namespace detail {
class expiry_queue;
}

/// After every call, no edge's latest time is before now() - length(). Vertices stay. Threads,
/// spans and errors are as for a graph. Its whole state is graph(), length() and now().
class sliding_window {
 public:
  /// The graph's column of doubles that holds each edge's latest time.
  static constexpr std::string_view time_column = "time";

  /// An empty graph, with time_column added to the columns that `options` names.
  explicit sliding_window(double length, graph_options options = {});
  /// Goes on with a graph that has time_column, such as a window's that was saved. Edges that are
  /// too old already go with the next batch. If it throws, the caller keeps `g`.
  static sliding_window resume(vespid::graph&& g, double length, std::optional<double> now = {});

  sliding_window(sliding_window&&) noexcept;
  sliding_window& operator=(sliding_window&&) noexcept;
  ~sliding_window();

  /// Applies `batch`, moves now() on to the latest of `times` and `end`, and erases what is then
  /// too old, all as one batch of the graph. `times` has a finite entry for each update, in any
  /// order. `batch.duplicates` must be replace or sum. An edge that gets a later time is `changed`.
  changes apply(const edge_batch& batch, std::span<const double> times,
                std::optional<double> end = {}, stream work = {});
  /// Lets time pass without updates.
  changes advance_to(double time) { return apply({}, {}, time); }

  // As the graph's.
  vertex_id add_vertices(vertex_id count) { return graph_.add_vertices(count); }
  changes erase_vertices(std::span<const vertex_id> vertices, stream work = {}) {
    return graph_.erase_vertices(vertices, work);
  }
  void add_categories(std::string_view name, std::span<const std::string> texts) {
    graph_.add_categories(name, texts);
  }
  void compact() { graph_.compact(); }

  [[nodiscard]] const vespid::graph& graph() const noexcept { return graph_; }
  [[nodiscard]] double length() const noexcept { return length_; }
  /// The latest time that it has been given, if any. It never goes back.
  [[nodiscard]] std::optional<double> now() const noexcept { return now_; }
  /// The graph's, with the queue of edges in order of time added to `scratch`.
  [[nodiscard]] memory_usage memory() const noexcept;

 private:
  sliding_window(vespid::graph&& g, double length, std::optional<double> now);

  double length_;
  std::optional<double> now_;
  std::unique_ptr<detail::expiry_queue> queue_;
  vespid::graph graph_;
};

}  // namespace vespid
