#include <vespid/streams/detail/stream_window.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/text/dates.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail {
namespace {

event_state state_for(const stream_shape& shape, const batching_options& batches, on_duplicate rule,
                      event_state saved) {
  const exact_time length = batches.window.value_or(0).in(shape.scale.tick, shape.scale.plain_unit);
  saved.window =
      shape.times_lack_unit ? time_length(length) : time_length(length, shape.scale.tick);
  saved.duplicates = rule;
  saved.rule_is_chosen = true;
  saved.times_are_chosen = shape.scale.has_dates;
  return saved;
}

// A batch's times as int64 if they all are whole, and else as doubles.
class exact_times {
 public:
  exact_times(const std::vector<exact_time>& times, column_type type) {
    wholes_.reserve(times.size());
    for (std::size_t i = 0; type != column_type::float64 && i < times.size(); ++i) {
      const std::optional<std::int64_t> whole = as_whole(times[i]);
      if (!whole) break;
      wholes_.push_back(*whole);
    }
    if (wholes_.size() < times.size()) reals_.assign(times.begin(), times.end());
  }

  [[nodiscard]] bool are_whole() const { return reals_.empty(); }
  [[nodiscard]] time_span span() const {
    return are_whole() ? time_span(wholes_) : time_span(reals_);
  }

 private:
  std::vector<std::int64_t> wholes_;
  std::vector<double> reals_;
};

// What a batch did to the edges, on the host.
struct host_changes {
  host_changes(const changes& made, const graph& g) : time(g.column_index(time_column)) {
    const change_table table = made.table();
    sources = table.sources.to_host();
    targets = table.targets.to_host();
    kinds = table.kinds.to_host();
    for (const auto& [side, values] :
         {std::pair(&before, &table.before), std::pair(&after, &table.after)}) {
      side->weights = values->weights.to_host();
      for (const column_array& column : values->columns)
        side->columns.push_back(column.bytes.to_host());
    }
  }

  [[nodiscard]] bool is_more_than_time(std::size_t i) const {
    if (kinds[i] != change_kind::changed) return true;
    for (std::size_t c = 0; c < after.columns.size(); ++c) {
      if (c != time && bits(before, c, i) != bits(after, c, i)) return true;
    }
    return !after.weights.empty() && before.weights[i] != after.weights[i];
  }

  struct values {
    std::vector<double> weights;
    std::vector<std::vector<std::byte>> columns;
  };

  [[nodiscard]] std::uint64_t bits(const values& side, std::size_t column, std::size_t i) const {
    const auto width = static_cast<std::uint32_t>(side.columns[column].size() / kinds.size());
    return read_bits(side.columns[column].data(), width, i);
  }

  std::size_t time;
  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  std::vector<change_kind> kinds;
  values before;
  values after;
};

}  // namespace

column_spec stream_window::time_spec(const stream_shape& shape) {
  column_spec spec{.name = std::string(time_column),
                   .width = sizeof(std::int64_t),
                   .type = shape.scale.has_dates ? column_type::date : column_type::int64,
                   .zone = shape.scale.zone};
  if (!shape.times_lack_unit) spec.unit = shape.scale.tick;
  return spec;
}

edge_column stream_window::without_times(const stream_shape& shape, std::size_t edges) {
  return {time_spec(shape), std::vector<std::int64_t>(edges, no_date)};
}

stream_window::stream_window(const stream_shape& shape, const batching_options& batches,
                             on_duplicate rule, graph&& pairs, const event_data& events)
    : name_(shape.name),
      clock_(batches, shape.scale),
      has_steps_(batches.step.has_value()),
      events_(std::make_shared<event_graph>(
          adopt_events(std::move(pairs), events, state_for(shape, batches, rule, events.state)))) {}

std::optional<update_batch> stream_window::step_before(const ready_batch& next,
                                                       std::uint64_t last_batch) {
  // The clock must not move on toward a record that will be refused, since it never goes back.
  if (next.ticks_after_gap) require_countable_dates({*next.ticks_after_gap});
  if (!has_steps_ || next.batch.number <= last_batch + 1) return std::nullopt;
  const std::optional<exact_time> earliest = events_->earliest();
  if (!earliest) return std::nullopt;
  clock_.start_at(next.place.first_time);
  const exact_time step =
      std::max(clock_.step_of_expiry(in_ticks(*earliest)), static_cast<exact_time>(last_batch));
  if (step + 1 >= static_cast<exact_time>(next.batch.number)) return std::nullopt;
  update_batch empty{.num_vertices = events_->graph().id_bound(),
                     .number = static_cast<std::uint64_t>(step) + 1,
                     .end_of_step = clock_.end_of(step),
                     .duplicates = events_->duplicates()};
  for (const edge_column& column : next.batch.columns) {
    empty.columns.push_back(edge_column::empty_of(column.spec));
    empty.columns.back().spec.categories.clear();
  }
  return empty;
}

changes stream_window::apply(update_batch& batch, const ready_batch& cut) {
  clock_.start_at(cut.place.first_time);
  choose_date_unit(batch, cut.farthest_ticks);
  const exact_time end =
      has_steps_ ? clock_.end_ticks(static_cast<exact_time>(batch.number - 1)) : cut.latest_ticks;
  batch.window_start = clock_.window_start(end);

  const events::store& own = events::access::of(*events_);
  std::vector<exact_time> coarser;
  if (in_graph_unit(1) != 1) {
    for (const exact_time time : batch.times) coarser.push_back(in_graph_unit(time));
  }
  const exact_times times(coarser.empty() ? batch.times : coarser, own.times().type);
  if (!times.are_whole()) require_countable_dates(batch.times);
  edge_batch rows{.sources = batch.sources, .targets = batch.targets, .kinds = batch.kinds};
  if (own.rule.weights != weight_type::none) rows.weights = batch.weights;
  rows.columns = batch.spans_for(events::access::of(*events_).pairs);
  return events::access::append(*events_, rows, times.span(), in_graph_unit(end),
                                in_graph_unit(*batch.window_start));
}

// Nanoseconds reach only from 1678 to 2262.
void stream_window::choose_date_unit(const update_batch& batch, exact_time farthest) {
  events::store& own = events::access::of(*events_);
  if (own.times().type != column_type::date || own.now) return;
  const auto is_near = [](exact_time time) { return std::abs(time) < 0x1p63; };
  if (is_near(farthest) && std::ranges::all_of(batch.times, is_near)) return;
  graph_access::columns(own.pairs)[own.rule.time_column].unit = time_unit::us;
}

void stream_window::require_countable_dates(const std::vector<exact_time>& ticks) const {
  if (events::access::of(std::as_const(*events_)).times().type != column_type::date) return;
  for (const exact_time time : ticks) {
    if (as_whole(in_graph_unit(time))) continue;
    const bool is_far = std::abs(in_graph_unit(time)) >= 0x1p63;
    const auto microseconds = static_cast<std::int64_t>(time / 1000);
    throw invalid_input(compose(
        "{}: the date {} {}", message::place{name_}, date_text(microseconds, time_unit::us, false),
        is_far ? "is outside the years 1678 to 2261, and the window already counts nanoseconds"
               : "has more digits than the unit that the window's other dates need"));
  }
}

exact_time stream_window::in_graph_unit(exact_time ticks) const {
  const column_spec& times = events::access::of(std::as_const(*events_)).times();
  return times.type == column_type::date
             ? in_unit(ticks, time_unit::ns, times.unit.value_or(time_unit::ns))
             : ticks;
}

exact_time stream_window::in_ticks(exact_time time) const {
  const column_spec& times = events::access::of(std::as_const(*events_)).times();
  return times.type == column_type::date
             ? in_unit(time, times.unit.value_or(time_unit::ns), time_unit::ns)
             : time;
}

bool stream_window::changes_values(const changes& made) const {
  if (made.inserted() + made.erased() > 0 || made.changed() == 0)
    return made.inserted() + made.erased() > 0;
  const host_changes all(made, events_->graph());
  for (std::size_t i = 0; i < all.kinds.size(); ++i) {
    if (all.is_more_than_time(i)) return true;
  }
  return false;
}

update_batch stream_window::restated(const update_batch& records, const changes& made) const {
  const graph& pairs = events_->graph();
  const host_changes all(made, pairs);
  update_batch out{.num_vertices = records.num_vertices,
                   .number = records.number,
                   .end_of_step = records.end_of_step,
                   .window_start = records.window_start};
  for (const edge_column& column : records.columns)
    out.columns.push_back(edge_column::empty_of(column.spec));
  const auto push = [&](update_kind kind, vertex_id u, vertex_id v, std::size_t change) {
    const bool inserts = kind == update_kind::insert;
    out.sources.push_back(u);
    out.targets.push_back(v);
    out.kinds.push_back(kind);
    out.weights.push_back(inserts && !all.after.weights.empty() ? all.after.weights[change] : 1);
    for (edge_column& column : out.columns) {
      push_bits(column,
                inserts ? all.bits(all.after, pairs.column_index(column.spec.name), change) : 0);
    }
  };

  // The other graph may have an edge of its own for a pair whose records have left none here.
  std::vector<std::uint64_t> gone;
  const std::vector<std::uint8_t> stays =
      pairs.has_edges(records.sources, records.targets).to_host();
  for (std::size_t i = 0; i < stays.size(); ++i) {
    if (stays[i] == 0)
      gone.push_back(edge_key(records.sources[i], records.targets[i], pairs.directed()));
  }
  for (std::size_t i = 0; i < all.kinds.size(); ++i) {
    if (all.kinds[i] == change_kind::erased) {
      gone.push_back(edge_key(all.sources[i], all.targets[i], true));
    } else if (all.is_more_than_time(i)) {
      push(update_kind::insert, all.sources[i], all.targets[i], i);
    }
  }
  sort_distinct(gone);
  for (const std::uint64_t edge : gone)
    push(update_kind::erase, ends_of(edge).first, ends_of(edge).second, 0);
  return out;
}

}  // namespace vespid::detail
