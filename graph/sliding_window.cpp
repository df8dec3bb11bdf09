#include <vespid/graph/sliding_window.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/events/detail/store.hpp>

namespace vespid {
namespace {

using window_access = detail::events::access;

event_graph with_open_rule(event_graph events) {
  detail::events::store& own = window_access::of(events);
  own.rule.duplicates = on_duplicate::replace;
  own.rule_is_open = true;
  return events;
}

// Each edge of a graph once, in host memory.
class edges_as_events {
 public:
  explicit edges_as_events(const graph& g) {
    const coo_arrays arcs = g.to_coo();
    sources_ = arcs.sources.to_host();
    targets_ = arcs.targets.to_host();
    std::vector<bool> has_edge(g.id_bound());
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      is_kept_.push_back(g.directed() || sources_[i] <= targets_[i]);
      has_edge[sources_[i]] = has_edge[targets_[i]] = true;
    }
    for (const vertex_id v : window_access::absent_vertices(g)) has_edge[v] = true;
    for (vertex_id v = 0; v < g.id_bound(); ++v) {
      if (!has_edge[v]) isolated.push_back(v);
    }
    rows.sources = sources_ = kept(std::move(sources_));
    rows.targets = targets_ = kept(std::move(targets_));
    if (const auto* floats = std::get_if<device_array<float>>(&arcs.weights)) {
      rows.weights = weights_ = kept(floats->to_host());
    } else if (const auto* doubles = std::get_if<device_array<double>>(&arcs.weights)) {
      rows.weights = weights_ = kept(doubles->to_host());
    }
    for (const column_spec& column : g.columns()) {
      column.width == 4 ? take_column<4>(g, column) : take_column<8>(g, column);
    }
  }

  edge_batch rows;
  time_span times;
  std::vector<vertex_id> isolated;

 private:
  template <class T>
  [[nodiscard]] std::vector<T> kept(std::vector<T> by_arc) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < by_arc.size(); ++i) {
      if (is_kept_[i]) by_arc[count++] = by_arc[i];
    }
    by_arc.resize(count);
    return by_arc;
  }

  template <std::size_t Width>
  void take_column(const graph& g, const column_spec& column) {
    using bits = std::array<std::byte, Width>;
    if (column.name != time_column) {
      const auto values =
          std::make_shared<std::vector<bits>>(kept(g.column<bits>(column.name).to_host()));
      rows.columns.emplace_back(column.name, *values);
      columns_.push_back(values);
    } else if (detail::events::event_clock(column).has_reals()) {
      times = real_times_ = kept(g.column<double>(time_column).to_host());
    } else {
      times = whole_times_ = kept(g.column<std::int64_t>(time_column).to_host());
    }
  }

  std::vector<bool> is_kept_;
  std::vector<vertex_id> sources_;
  std::vector<vertex_id> targets_;
  weight_vector weights_;
  std::vector<double> real_times_;
  std::vector<std::int64_t> whole_times_;
  std::vector<std::shared_ptr<const void>> columns_;
};

}  // namespace

sliding_window::sliding_window(time_length length, graph_options options)
    : events_(with_open_rule(
          event_graph({.window = length, .counts = false, .graph = std::move(options)}))) {}

sliding_window::sliding_window(event_graph events) : events_(std::move(events)) {
  if (!events_.window()) throw invalid_input("these events have no window");
}

sliding_window sliding_window::resume(vespid::graph&& g, time_length length,
                                      std::optional<exact_time> now) {
  std::ignore = g.column_index(time_column);
  const edges_as_events edges(g);
  const event_state state{.window = length,
                          .now = now,
                          .next_event = static_cast<event_id>(edges.times.size()),
                          .duplicates = on_duplicate::replace,
                          .rule_is_open = true};
  return sliding_window(window_access::adopt(
      std::move(g),
      {.state = state, .rows = edges.rows, .times = edges.times, .declared = edges.isolated}));
}

appended sliding_window::slide(const edge_batch& batch, const time_span& times,
                               std::optional<exact_time> end, stream work) {
  detail::events::store& own = window_access::of(events_);
  if (!own.rule_is_open || times.size() == 0) return events_.append(batch, times, end, work);
  if (batch.duplicates > on_duplicate::least) {
    throw invalid_input("`duplicates` is none of replace, keep, sum and least");
  }
  // So far each pair has one event, so the edges suit any rule.
  own.rule.duplicates = batch.duplicates.value_or(on_duplicate::replace);
  own.rule_is_chosen = true;
  try {
    appended made = events_.append(batch, times, end, work);
    own.rule_is_open = false;
    return made;
  } catch (...) {
    own.rule.duplicates = on_duplicate::replace;
    throw;
  }
}

double sliding_window::length() const noexcept {
  const column_spec& times = window_access::of(events_).times();
  const time_unit unit =
      times.type == column_type::date ? time_unit::s : times.unit.value_or(time_unit::s);
  return static_cast<double>(events_.window().value_or(0).in(unit, unit));
}

}  // namespace vespid
