// What an event graph holds, and the kernels that work on it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/vertex_set.hpp>
#include <vespid/graph/events/detail/selection.hpp>
#include <vespid/graph/events/detail/view.hpp>
#include <vespid/graph/events/event_graph.hpp>
#include <vespid/graph/events/event_state.hpp>

namespace vespid::detail::events {

/// How a pair's events become the values of its edge.
struct pair_rule {
  static constexpr std::uint32_t no_column = ~0U;

  on_duplicate duplicates = on_duplicate::sum;
  weight_type weights = weight_type::none;
  std::uint32_t time_column = 0;
  column_type time_type = column_type::untyped;
  std::uint32_t count_column = no_column;
};

/// How things stood before the last append. Until the next, the log keeps all that was live then,
/// and all the append's own events, although the indexes may not.
struct append_start {
  event_id first_event = 0;
  moment cutoff = first_moment;
  bool had_lost_events = false;
  bool is_in_order = true;  ///< Whether the append's own times never fall.
};

/// All of a store that a snapshot can simply copy.
struct store_state {
  pair_rule rule;
  bool rule_is_chosen = false;  ///< This and the like are as in event_state.
  bool rule_is_open = false;
  bool began_with_edges = false;  ///< If so, some edges may have no time.
  bool times_are_chosen = false;
  std::optional<time_length> window;
  std::optional<exact_time> now;
  event_id now_event = no_event;

  event_log log;
  moment cutoff = first_moment;
  moment latest_erasure = 0;  ///< 0 if there has been none.
  std::uint64_t live = 0;
  bool has_lost_events = false;  ///< Whether any event has expired, or arrived too old.
  append_start last_append;
  std::shared_ptr<const vertex_set> declared = std::make_shared<const vertex_set>();
};

using index_engines = std::array<std::unique_ptr<graph_engine>, index_count>;

/// An edge of `pairs` without a time belongs to no event. It stays until an event names its pair.
struct store : store_state {
  /// No vertex is declared yet. `g` has time_column, and is moved from only if the constructor
  /// succeeds.
  store(graph&& g, const event_options& options);
  /// A snapshot.
  explicit store(const store& live_store, graph frozen);
  store(const store&) = delete;
  store& operator=(const store&) = delete;
  ~store() = default;

  [[nodiscard]] const column_spec& times() const { return pairs.columns()[rule.time_column]; }
  [[nodiscard]] event_clock clock() const { return event_clock(times()); }
  [[nodiscard]] events_view view() const;
  [[nodiscard]] memory_usage memory() const noexcept;
  /// An empty index under the store's memory limit. The store's device must be current.
  [[nodiscard]] std::unique_ptr<graph_engine> new_index() const;
  /// Sets what depends on the places of the graph's columns. The log must be empty.
  void find_columns(bool counts);
  /// Throws invalid_input for a snapshot.
  void require_live() const;
  /// Goes on as if the last append had been an empty one.
  void forget_last_append() {
    last_append = {log.view.number(log.view.size), cutoff, has_lost_events};
  }

  index_engines indexes;  ///< Each is null until it has an event.
  graph pairs;
};

/// The events, and the rest of the state, that go with a graph of pairs.
struct known_events {
  event_state state;
  edge_batch rows;
  time_span times;
  /// Ascending, and below the state's next_event. If empty, the events are the last before that.
  std::span<const event_id> numbers;
  std::span<const vertex_id> declared;
};

/// What the library's other parts may know of an event graph, and users may not.
struct access {
  static const store& of(const event_graph& g) { return *g.store_; }
  static store& of(event_graph& g) { return *g.store_; }

  /// An event graph whose graph of pairs is `g`, which has time_column and whose timed edges are
  /// what the events come to. Events that are too old go with the next batch. If the call throws,
  /// the caller keeps `g`.
  static event_graph adopt(graph&& g, const known_events& known);

  /// Gives a graph that has had no events these columns, among which may be time_column.
  static void replace_columns(event_graph& g, std::vector<column_spec> columns);

  static event_state state_of(const event_graph& g);
  static event_table in_order_of_number(const event_graph& g);
  /// Raises the id bound. The new ids are absent.
  static void cover(event_graph& g, vertex_id id_bound);
  /// For a graph whose events came from a window, which had lost those before `time`.
  static void note_lost_before(event_graph& g, exact_time time);

  /// Ascending.
  static std::vector<vertex_id> absent_vertices(const graph& g);
  static std::vector<vertex_id> declared_vertices(const event_graph& g);

  /// As append, but events expire up to `earliest_live` in place of now() less the window.
  static appended append(event_graph& g, const edge_batch& batch, const time_span& times,
                         std::optional<exact_time> end, std::optional<exact_time> earliest_live,
                         stream work = {});
};

/// A staged batch of events.
struct event_batch {
  batch_view rows;
  given_times times;
  pair_rule rule;  ///< As the batch leaves it.
  event_clock clock;
  std::optional<exact_time> end;
  std::optional<exact_time> earliest_live;
};

// Each of these that changes a store does so whole or not at all.

template <device_kind Kind>
appended run_append(backend<Kind>, store& own, const event_batch& batch);

template <device_kind Kind>
void run_adopt(backend<Kind>, store& own, const event_batch& batch,
               std::span<const event_id> numbers, event_id next_event,
               std::span<const vertex_id> declared);

template <device_kind Kind>
changes run_erase_vertices(backend<Kind>, store& own, std::span<const vertex_id> vertices);

/// Turns whole-number times into doubles. Throws invalid_input if one would change.
template <device_kind Kind>
void run_make_times_real(backend<Kind>, store& own);

/// Moves the log to arrays that just hold it.
template <device_kind Kind>
void run_trim_log(backend<Kind>, store& own);

/// Declares `vertices`, and `count` new ones. The id bound rises to at least `least_bound`.
template <device_kind Kind>
void run_declare(backend<Kind>, store& own, std::span<const vertex_id> vertices, vertex_id count,
                 vertex_id least_bound = 0);

template <device_kind Kind>
device_array<vertex_id> run_absent_vertices(backend<Kind>, const graph_ref& graph,
                                            std::span<const vertex_id> left_out);

template <device_kind Kind>
event_table run_events(backend<Kind>, const store& own, const selection& chosen);

template <device_kind Kind>
event_table run_events_by_number(backend<Kind>, const store& own);

template <device_kind Kind>
event_table run_events_at(backend<Kind>, const store& own, std::span<const event_id> numbers);

/// The events need not be live.
template <device_kind Kind>
event_table run_events_in(backend<Kind>, const store& own, const device_array<log_slot>& slots);

template <device_kind Kind>
graph run_between(backend<Kind>, const store& own, const selection& chosen);

template <device_kind Kind>
moment run_earliest(backend<Kind>, const store& own);

template <device_kind Kind>
void run_validate(backend<Kind>, const store& own);

}  // namespace vespid::detail::events
