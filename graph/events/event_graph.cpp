#include <vespid/graph/events/event_graph.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/graph/events/detail/store.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid {
namespace {

using detail::dispatch;
using detail::graph_access;
using event_access = detail::events::access;
using detail::events::event_batch;
using detail::events::event_clock;
using detail::events::store;

graph_options with_derived_columns(const event_options& options) {
  graph_options all = options.graph;
  all.num_vertices = 0;
  const auto has = [&](std::string_view name) {
    return std::ranges::count(all.columns, name, &column_spec::name) > 0;
  };
  if (options.counts) {
    if (has(count_column)) {
      throw invalid_input(
          "an event graph counts each pair's events in the column 'count', so a "
          "column of your own needs another name");
    }
    all.columns.push_back({.name = std::string(count_column), .type = column_type::uint32});
  }
  if (!has(time_column)) all.columns.push_back({std::string(time_column), sizeof(double)});
  if (options.counts) {
    std::ranges::stable_partition(all.columns,
                                  [](const column_spec& c) { return c.name != time_column; });
  }
  if (const std::size_t derived = options.counts ? 2 : 1; all.columns.size() > max_columns) {
    throw invalid_input(fmt::format("events have at most {} columns of your own, not {}",
                                    max_columns - derived, all.columns.size() - derived));
  }
  return all;
}

void check_events(const store& own, const edge_batch& batch, const time_span& times,
                  std::optional<exact_time> end) {
  own.require_live();
  detail::require_length("times", times.size(), batch.sources.size());
  if (times.size() > max_batch_size) {
    throw invalid_input(
        fmt::format("a batch holds at most {} updates, not {}", max_batch_size, times.size()));
  }
  if (end && !std::isfinite(*end)) {
    throw invalid_input(fmt::format("a time must be finite, not {}", time_text(*end)));
  }
  if (batch.duplicates && batch.duplicates != own.rule.duplicates) {
    throw invalid_input(
        "all batches of events have one rule for `duplicates`, and this batch has another");
  }
  for (const column_span& column : batch.columns) {
    if (own.log.view.widths[own.pairs.column_index(column.name())] > 0) continue;
    throw invalid_input(
        fmt::format("the graph fills column '{}' itself, from its events", column.name()));
  }
}

// The first events that have weights, or are counted, choose the type of the graph's weights.
weight_type weights_after(const store& own, weight_type given) {
  if (own.rule.weights != weight_type::none || graph_access::shape(own.pairs).weights_chosen) {
    return own.rule.weights;
  }
  const bool sums = own.rule.duplicates == on_duplicate::sum;
  if (given == weight_type::none && !(sums && own.rule_is_chosen)) return weight_type::none;
  if (own.pairs.num_edges() > 0) {
    throw invalid_input(
        "the batch has weights or counts its rows, but the graph's edges have none; set "
        "graph_options::weights");
  }
  return sums ? weight_type::float64 : given;
}

bool are_reals(const time_span& times) {
  return times.size() > 0 && times.kind() == time_span::number_kind::floating_point;
}

event_batch staged_events(detail::staging& copies, const store& own, const edge_batch& batch,
                          const time_span& times) {
  const std::size_t count = times.size();
  const event_clock clock(own.times(),
                          are_reals(times) ? column_type::float64 : column_type::int64);
  if (are_reals(times) && !clock.has_reals()) {
    throw invalid_input(
        fmt::format("column 'time' holds values of type {}, not float64", type_name(clock.type())));
  }
  event_batch staged{.rows = stage_batch(copies, graph_access::shape(own.pairs), batch, 0, count),
                     .times = {copies.bring(times.data(), times.width(), 0, count), times.width(),
                               times.kind(), clock.has_reals()},
                     .rule = own.rule,
                     .clock = clock};
  if (count == 0) staged.rows.given_weights = weight_type::none;
  if (count > 0) staged.rule.weights = weights_after(own, staged.rows.given_weights);
  if (count > 0 || own.times().type != column_type::untyped) staged.rule.time_type = clock.type();
  return staged;
}

}  // namespace

event_graph detail::events::access::adopt(graph&& g, const known_events& known) {
  const detail::uninterruptible whole_change;
  const event_state& state = known.state;
  auto own = std::make_unique<store>(std::move(g),
                                     event_options{state.window, state.duplicates, state.counts});
  own->rule_is_chosen = state.rule_is_chosen;
  own->rule_is_open = state.rule_is_open;
  own->times_are_chosen = state.times_are_chosen;
  try {
    check_events(*own, known.rows, known.times, state.now);
    dispatch(own->pairs.device(), nullptr, [&](auto on) {
      staging copies(own->pairs.device());
      event_batch staged = staged_events(copies, *own, known.rows, known.times);
      staged.end = state.now;
      if (state.whole_from)
        own->cutoff = std::max(first_moment, staged.clock.first_from(*state.whole_from));
      own->has_lost_events = state.whole_from.has_value();
      run_adopt(on, *own, staged, copies.bring(known.numbers), state.next_event,
                copies.bring(known.declared));
    });
  } catch (...) {
    graph_access::engine(own->pairs).share_budget({});
    g = std::move(own->pairs);
    throw;
  }
  return event_graph(std::move(own));
}

void detail::events::access::replace_columns(event_graph& g, std::vector<column_spec> columns) {
  const detail::uninterruptible whole_change;
  store& own = of(g);
  if (g.next_event() > 0 || own.pairs.num_edges() > 0) {
    throw invalid_input("only the first events can bring columns");
  }
  const bool counts = own.rule.count_column != pair_rule::no_column;
  columns = checked_columns(
      with_derived_columns({.counts = counts, .graph = {.columns = std::move(columns)}}).columns);
  dispatch(own.pairs.device(), nullptr,
           [&](auto) { graph_access::engine(own.pairs).replace_columns(std::move(columns)); });
  own.find_columns(counts);
}

event_state detail::events::access::state_of(const event_graph& g) {
  const store& own = of(g);
  return {.window = own.window,
          .now = own.now,
          .whole_from =
              own.has_lost_events ? std::optional(own.clock().time_at(own.cutoff)) : std::nullopt,
          .next_event = g.next_event(),
          .duplicates = own.rule.duplicates,
          .rule_is_chosen = own.rule_is_chosen,
          .rule_is_open = own.rule_is_open,
          .counts = own.rule.count_column != pair_rule::no_column,
          .times_are_chosen = own.times_are_chosen};
}

event_table detail::events::access::in_order_of_number(const event_graph& g) {
  return dispatch(g.graph().device(), nullptr,
                  [&](auto on) { return run_events_by_number(on, of(g)); });
}

void detail::events::access::cover(event_graph& g, vertex_id id_bound) {
  const detail::uninterruptible whole_change;
  dispatch(g.graph().device(), nullptr, [&](auto on) { run_declare(on, of(g), {}, 0, id_bound); });
}

void detail::events::access::note_lost_before(event_graph& g, exact_time time) {
  append(g, {}, {}, {}, time);
  of(g).has_lost_events = true;
  of(g).forget_last_append();
}

std::vector<vertex_id> detail::events::access::absent_vertices(const graph& g) {
  if (g.num_vertices() == g.id_bound()) return {};
  return dispatch(g.device(), nullptr,
                  [&](auto on) { return run_absent_vertices(on, g.ref(), {}); })
      .to_host();
}

std::vector<vertex_id> detail::events::access::declared_vertices(const event_graph& g) {
  const vertex_set& set = *of(g).declared;
  const std::vector<std::uint32_t> words = set.words.to_host();
  std::vector<vertex_id> vertices;
  for (vertex_id v = 0; v < set.bound; ++v) {
    if (vertex_set_view{words.data(), set.bound}.contains(v)) vertices.push_back(v);
  }
  return vertices;
}

appended detail::events::access::append(event_graph& g, const edge_batch& batch,
                                        const time_span& times, std::optional<exact_time> end,
                                        std::optional<exact_time> earliest_live, stream work) {
  const detail::uninterruptible whole_change;
  store& own = of(g);
  check_events(own, batch, times, end);
  return dispatch(own.pairs.device(), work, [&](auto on) {
    if (are_reals(times) && !own.times_are_chosen && own.times().type == column_type::int64) {
      run_make_times_real(on, own);
    }
    staging copies(own.pairs.device());
    event_batch staged = staged_events(copies, own, batch, times);
    staged.end = end;
    staged.earliest_live = earliest_live;
    return run_append(on, own, staged);
  });
}

event_graph::event_graph(const event_options& options)
    : store_(std::make_unique<store>(vespid::graph(with_derived_columns(options)), options)) {
  add_vertices(options.graph.num_vertices);
}

event_graph::event_graph(std::unique_ptr<store> store) : store_(std::move(store)) {}
event_graph::event_graph(event_graph&&) noexcept = default;
event_graph& event_graph::operator=(event_graph&&) noexcept = default;
event_graph::~event_graph() = default;

appended event_graph::append(const edge_batch& batch, const time_span& times,
                             std::optional<exact_time> end, stream work) {
  return event_access::append(*this, batch, times, end, {}, work);
}

changes event_graph::advance_to(exact_time time) {
  const detail::events::append_start last = store_->last_append;
  changes made = append({}, {}, time);
  store_->last_append = last;
  return made;
}

vertex_id event_graph::add_vertices(vertex_id count) {
  const detail::uninterruptible whole_change;
  store_->require_live();
  const vertex_id first = graph().id_bound();
  if (count > no_vertex - first) {
    throw invalid_input(fmt::format("cannot add {} vertices to {}: a graph has at most {}", count,
                                    first, no_vertex));
  }
  dispatch(graph().device(), nullptr, [&](auto on) { run_declare(on, *store_, {}, count); });
  return first;
}

void event_graph::declare_vertices(std::span<const vertex_id> vertices, stream work) {
  const detail::uninterruptible whole_change;
  store_->require_live();
  dispatch(graph().device(), work, [&](auto on) {
    detail::staging copies(graph().device());
    run_declare(on, *store_, copies.bring(vertices), 0);
  });
}

changes event_graph::erase_vertices(std::span<const vertex_id> vertices, stream work) {
  const detail::uninterruptible whole_change;
  store_->require_live();
  return dispatch(graph().device(), work, [&](auto on) {
    detail::staging copies(graph().device());
    return run_erase_vertices(on, *store_, copies.bring(vertices));
  });
}

void event_graph::add_categories(std::string_view name, std::span<const std::string> texts) {
  store_->pairs.add_categories(name, texts);
}

void event_graph::compact() {
  const detail::uninterruptible whole_change;
  store_->require_live();
  dispatch(graph().device(), nullptr, [&](auto on) {
    run_trim_log(on, *store_);
    for (const auto& index : store_->indexes) {
      if (index) index->compact();
    }
  });
  store_->pairs.compact();
}

event_graph event_graph::snapshot() const {
  return event_graph(std::make_unique<store>(*store_, graph().snapshot()));
}

event_table event_graph::events(const event_query& query, stream work) const {
  const detail::events::selection chosen(*store_, query);
  return dispatch(graph().device(), work, [&](auto on) { return run_events(on, *store_, chosen); });
}

event_table event_graph::events_at(std::span<const event_id> numbers, stream work) const {
  return dispatch(graph().device(), work, [&](auto on) {
    detail::staging copies(graph().device());
    return run_events_at(on, *store_, copies.bring(numbers));
  });
}

graph event_graph::between(const event_query& query, stream work) const {
  const detail::events::selection chosen(*store_, query);
  return dispatch(graph().device(), work,
                  [&](auto on) { return run_between(on, *store_, chosen); });
}

std::optional<exact_time> event_graph::earliest() const {
  if (num_events() == 0) return std::nullopt;
  return store_->clock().time_at(
      dispatch(graph().device(), nullptr, [&](auto on) { return run_earliest(on, *store_); }));
}

device_array<vertex_id> event_graph::reusable_positions(vertex_id unnamed) const {
  constexpr vertex_id fewest = 4096;
  const vertex_id present = graph().num_vertices();
  const vertex_id absent = graph().id_bound() - present;
  if (absent - std::min(absent, unnamed) < std::max(fewest, present)) return {};
  std::vector<vertex_id> pinned = graph_access::pins(graph()).all();
  std::erase_if(pinned, [&](vertex_id v) { return v >= graph().id_bound(); });
  const device_array<vertex_id> left_out(graph().device(), pinned);
  return dispatch(graph().device(), nullptr, [&](auto on) {
    return detail::events::run_absent_vertices(on, graph().ref(), left_out);
  });
}

void event_graph::validate() const {
  graph().validate();
  dispatch(graph().device(), nullptr, [&](auto on) { run_validate(on, *store_); });
}

const graph& event_graph::graph() const noexcept { return store_->pairs; }
std::uint64_t event_graph::num_events() const noexcept { return store_->live; }
std::optional<exact_time> event_graph::now() const noexcept { return store_->now; }
event_id event_graph::now_event() const noexcept { return store_->now_event; }
std::optional<time_length> event_graph::window() const noexcept { return store_->window; }
on_duplicate event_graph::duplicates() const noexcept { return store_->rule.duplicates; }
memory_usage event_graph::memory() const noexcept { return store_->memory(); }

event_id event_graph::next_event() const noexcept {
  return store_->log.view.number(store_->log.view.size);
}

}  // namespace vespid
