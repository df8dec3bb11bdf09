// A graph of recent edges: an event graph with a window, whose first batch chooses its rule and
// whose edges have no count. See docs/events.md.
//
//   sliding_window last_hour(3600, {.directed = true});
//   changes made = last_hour.apply({.sources = from, .targets = to}, times);
//   auto ranks = pagerank(last_hour.graph());
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vespid/graph/events/event_graph.hpp>

namespace vespid {

/// Threads, spans and errors are as for a graph.
class sliding_window {
 public:
  /// The graph's column that holds each edge's latest time: float64, int64 or date.
  static constexpr std::string_view time_column = vespid::time_column;

  /// An empty graph, with time_column added unless `options` has it.
  explicit sliding_window(time_length length, graph_options options = {});
  /// Goes on with the events of a window, such as build_events reads back.
  explicit sliding_window(event_graph events);
  /// Goes on with a graph that has time_column. Each edge becomes one event, and each isolated
  /// vertex is declared. Edges that are too old already are erased with the next batch. If the call
  /// throws, the caller keeps `g`.
  static sliding_window resume(vespid::graph&& g, time_length length,
                               std::optional<exact_time> now = {});

  /// As event_graph::append. The first batch's `duplicates`, or else `replace`, holds for all.
  appended apply(const edge_batch& batch, std::span<const double> times,
                 std::optional<exact_time> end = {}, stream work = {}) {
    return slide(batch, times, end, work);
  }
  /// For times that are whole numbers or dates. It is a template so that empty braces mean doubles.
  template <std::convertible_to<std::span<const std::int64_t>> Times>
  appended apply(const edge_batch& batch, const Times& times, std::optional<exact_time> end = {},
                 stream work = {}) {
    return slide(batch, std::span<const std::int64_t>(times), end, work);
  }

  // These calls do what an event graph's calls of the same names do.
  changes advance_to(exact_time time) { return events_.advance_to(time); }
  vertex_id add_vertices(vertex_id count) { return events_.add_vertices(count); }
  void declare_vertices(std::span<const vertex_id> vertices, stream work = {}) {
    events_.declare_vertices(vertices, work);
  }
  changes erase_vertices(std::span<const vertex_id> vertices, stream work = {}) {
    return events_.erase_vertices(vertices, work);
  }
  void add_categories(std::string_view name, std::span<const std::string> texts) {
    events_.add_categories(name, texts);
  }
  void compact() { events_.compact(); }
  [[nodiscard]] memory_usage memory() const noexcept { return events_.memory(); }

  [[nodiscard]] const vespid::graph& graph() const noexcept { return events_.graph(); }
  /// The window's whole state, and its history.
  [[nodiscard]] const event_graph& events() const noexcept { return events_; }
  /// The window's length in the unit of the times, or in seconds if they are dates.
  [[nodiscard]] double length() const noexcept;
  /// The double nearest to events().now().
  [[nodiscard]] std::optional<double> now() const noexcept { return events_.now(); }

 private:
  appended slide(const edge_batch& batch, const time_span& times, std::optional<exact_time> end,
                 stream work);

  event_graph events_;
};

}  // namespace vespid
