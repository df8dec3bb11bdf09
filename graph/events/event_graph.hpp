// Every interaction kept: a log of events, and the graph of their pairs. See docs/events.md.
//
//   event_graph pay({.window = std::chrono::days(7), .graph = {.directed = true}});
//   appended made = pay.append({.sources = payer, .targets = payee, .weights = amount}, when);
//   auto ranks = pagerank(pay);
//   graph tuesday = pay.between({.from = midnight, .to = midnight + 86'400});
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/graph/events/event_query.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/graph/time_span.hpp>

namespace vespid {
namespace detail::events {
struct store;
struct access;
}  // namespace detail::events

/// The column of the graph of pairs that says how many events make each edge.
inline constexpr std::string_view count_column = "count";

/// The most events that may lie between the oldest live one and the newest.
inline constexpr std::size_t max_events = std::size_t{1} << 30;

struct event_options {
  /// An event is live while its time is at least now() less this. Unset: events never expire. If
  /// the length has a unit and the column `time` none, times count seconds.
  std::optional<time_length> window;
  /// How a pair's events become its edge. Unset: their weights, if they have any, are summed.
  std::optional<on_duplicate> duplicates;
  bool counts = true;  ///< Whether the graph of pairs has count_column.
  /// The columns are the events' own. One named time_column gives the times their type and unit.
  /// The first `num_vertices` vertices are declared. `max_memory` covers the events too.
  graph_options graph;
};

/// What an append did: the changes to the graph of pairs, and what became of the batch's events.
struct appended : changes {
  event_id first_event = 0;   ///< The number of the batch's first event. The others follow it.
  std::uint64_t too_old = 0;  ///< How many had expired by the time that they arrived.
};

/// The edges and their values are a function of the live events alone. A vertex exists while it has
/// a live event, or if it was declared. Threads, spans and errors are as for a graph.
class event_graph {
 public:
  explicit event_graph(const event_options& options = {});

  /// An event graph that has been moved from may only be assigned to or destroyed.
  event_graph(event_graph&&) noexcept;
  event_graph& operator=(event_graph&&) noexcept;
  ~event_graph();

  /// Logs each update as an event, moves now() on to the latest of `times` and `end`, and lets what
  /// is then too old expire, all as one batch of the graph of pairs. Times may be in any order.
  /// Whole-number times that the options did not ask for turn into doubles when doubles arrive,
  /// provided that none changes its value. `batch.duplicates` must be unset or the graph's rule.
  appended append(const edge_batch& batch, const time_span& times,
                  std::optional<exact_time> end = {}, stream work = {});
  /// Lets time pass without events. For event_features this is not an append.
  changes advance_to(exact_time time);

  /// Declares `count` new vertices, and returns the first one's id.
  vertex_id add_vertices(vertex_id count);
  /// Makes these vertices exist, and stay when their events have gone.
  void declare_vertices(std::span<const vertex_id> vertices, stream work = {});
  /// Erases the vertices, and takes all their events out of history. It costs a pass over the log.
  changes erase_vertices(std::span<const vertex_id> vertices, stream work = {});
  /// As graph::add_categories.
  void add_categories(std::string_view name, std::span<const std::string> texts);
  /// As graph::compact, for the events too.
  void compact();

  /// A read-only event graph that stays as this one is now. See graph::snapshot.
  [[nodiscard]] event_graph snapshot() const;

  /// The graph of pairs. Each edge has its latest event's time in time_column.
  [[nodiscard]] const vespid::graph& graph() const noexcept;
  /// Lets every algorithm take an event graph.
  operator const vespid::graph&() const noexcept { return graph(); }

  /// The events in order of time, and then of number. Throws invalid_input if the range is
  /// reversed, or begins where events have expired.
  [[nodiscard]] event_table events(const event_query& query = {}, stream work = {}) const;
  /// The events of these numbers. Throws invalid_input unless all are live.
  [[nodiscard]] event_table events_at(std::span<const event_id> numbers, stream work = {}) const;
  /// The graph of pairs that those events alone would make, with this one's ids and columns.
  [[nodiscard]] vespid::graph between(const event_query& query, stream work = {}) const;

  /// How many events are live, erasures included.
  [[nodiscard]] std::uint64_t num_events() const noexcept;
  /// The number that the next event will get.
  [[nodiscard]] event_id next_event() const noexcept;
  /// The latest time that the graph has been given, if any. It never goes back.
  [[nodiscard]] std::optional<exact_time> now() const noexcept;
  /// The event whose time is now(), or no_event if an `end` was later than all events.
  [[nodiscard]] event_id now_event() const noexcept;
  /// The time of the earliest live event, if there is one.
  [[nodiscard]] std::optional<exact_time> earliest() const;
  [[nodiscard]] std::optional<time_length> window() const noexcept;
  [[nodiscard]] on_duplicate duplicates() const noexcept;

  /// Positions that an owner of names may give to new ones, as id_map::placed lets it: the absent
  /// vertices, ascending, but for those that an incremental object names. `unnamed` of them have no
  /// name already. The list is empty until the others are so many as to be worth a pass over all.
  [[nodiscard]] device_array<vertex_id> reusable_positions(vertex_id unnamed = 0) const;

  /// Of the log, the indexes and the graph of pairs together.
  [[nodiscard]] memory_usage memory() const noexcept;
  /// Checks the graph of pairs, and that the indexes hold just the live events, in order. Throws
  /// error on a fault.
  void validate() const;

 private:
  friend detail::events::access;
  explicit event_graph(std::unique_ptr<detail::events::store> store);

  std::unique_ptr<detail::events::store> store_;
};

}  // namespace vespid
