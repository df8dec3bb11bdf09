// A graph of recent edges: each batch also erases those whose latest time has grown too old.
//
//   sliding_window last_hour(3600, {.directed = true});
//   changes made = last_hour.apply({.sources = from, .targets = to}, times);
//   auto ranks = pagerank(last_hour.graph());
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vespid/graph/graph.hpp>
#include <vespid/graph/time.hpp>

namespace vespid {
namespace detail {
class expiry_queue;
}

/// After every call, no edge's latest time is more than the window's length before now(). Vertices
/// stay. Threads, spans and errors are as for a graph. A window's whole state is graph(),
/// exact_length() and exact_now().
class sliding_window {
 public:
  /// The graph's column that holds each edge's latest time: float64, int64 or date.
  static constexpr std::string_view time_column = vespid::time_column;

  /// An empty graph, with time_column added unless `options` has it. If that column has no type it
  /// takes the type of the first times. If the length has a unit and the column none, times count
  /// seconds, and a time past most_seconds is refused.
  explicit sliding_window(time_length length, graph_options options = {});
  /// Goes on with a graph that has time_column, such as the saved graph of a window. Edges that are
  /// too old already are erased with the next batch. If the call throws, the caller keeps `g`.
  static sliding_window resume(vespid::graph&& g, time_length length,
                               std::optional<exact_time> now = {});

  sliding_window(sliding_window&&) noexcept;
  sliding_window& operator=(sliding_window&&) noexcept;
  ~sliding_window();

  /// Applies `batch`, moves now() on to the latest of `times` and `end`, and erases what is then
  /// too old, all as one batch of the graph. `times` has a finite entry for each update, in any
  /// order. `batch.duplicates` must be replace or sum. An edge that gets a later time is `changed`.
  /// If the window holds whole-number times that the options did not ask for, they turn into
  /// doubles here, provided that none changes its value.
  changes apply(const edge_batch& batch, std::span<const double> times,
                std::optional<exact_time> end = {}, stream work = {});
  /// As the other apply, for times that are whole numbers or dates. The least and the greatest
  /// int64 are not valid times. It is a template so that empty braces mean doubles.
  template <std::convertible_to<std::span<const std::int64_t>> Times>
  changes apply(const edge_batch& batch, const Times& times, std::optional<exact_time> end = {},
                stream work = {}) {
    return slide(batch, {std::string(time_column), std::span<const std::int64_t>(times)}, end,
                 work);
  }
  /// Lets time pass without updates.
  changes advance_to(exact_time time) { return apply({}, {}, time); }

  // These calls do what the graph's calls of the same names do.
  vertex_id add_vertices(vertex_id count) { return graph_.add_vertices(count); }
  changes erase_vertices(std::span<const vertex_id> vertices, stream work = {}) {
    return graph_.erase_vertices(vertices, work);
  }
  void add_categories(std::string_view name, std::span<const std::string> texts) {
    graph_.add_categories(name, texts);
  }
  void compact() { graph_.compact(); }

  [[nodiscard]] const vespid::graph& graph() const noexcept { return graph_; }
  /// The window's length in the unit of the times, or in seconds if they are dates.
  [[nodiscard]] double length() const noexcept;
  /// The latest time that the window has been given, if any. It never goes back.
  [[nodiscard]] std::optional<double> now() const noexcept { return now_; }
  /// The length and the latest time, not rounded to doubles.
  [[nodiscard]] time_length exact_length() const noexcept { return length_; }
  [[nodiscard]] std::optional<exact_time> exact_now() const noexcept { return now_; }
  /// The graph's memory, with the queue of edges in order of time added to `scratch`.
  [[nodiscard]] memory_usage memory() const noexcept;

 private:
  sliding_window(vespid::graph&& g, time_length length, std::optional<exact_time> now);
  changes slide(const edge_batch& batch, const column_span& times, std::optional<exact_time> end,
                stream work);
  void make_times_real();

  time_length length_;
  std::optional<exact_time> now_;
  bool times_chosen_;  ///< Whether time_column had its type from the start.
  std::unique_ptr<detail::expiry_queue> queue_;
  vespid::graph graph_;
};

}  // namespace vespid
