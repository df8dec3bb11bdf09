#include <vespid/graph/sliding_window.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/expiry_queue.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

using detail::graph_access;

time_length checked_length(time_length length) {
  if (length.count > 0 && std::isfinite(length.count)) return length;
  throw invalid_input(fmt::format("a window's length must be finite and more than zero, not {}",
                                  time_text(length.count)));
}

std::optional<exact_time> checked_time(std::optional<exact_time> time) {
  if (!time || std::isfinite(*time)) return time;
  throw invalid_input(fmt::format("a window's time must be finite, not {}", time_text(*time)));
}

graph_options with_time_column(graph_options options) {
  if (std::ranges::count(options.columns, time_column, &column_spec::name) == 0) {
    options.columns.push_back({std::string(time_column), sizeof(double)});
  }
  return options;
}

const column_spec& times_of(const graph& g) { return g.columns()[g.column_index(time_column)]; }

// `given` is the type of the times, if the column has none yet.
detail::window_clock clock_of(const graph& g, time_length length,
                              column_type given = column_type::float64) {
  using enum column_type;
  const column_spec& times = times_of(g);
  const column_type type = times.type == untyped ? given : times.type;
  if (times.width != 8 || type == uint64) {
    throw invalid_input(
        fmt::format("a window's column 'time' must be float64, int64 or date, not {} of {} bytes",
                    type_name(times.type), times.width));
  }
  const time_unit unit = times.unit.value_or(time_unit::s);
  return {.column = g.column_index(time_column),
          .type = type,
          .length = length.in(unit, type == date ? time_unit::s : unit),
          .assumes_seconds = length.unit && !times.unit};
}

detail::expiry_queue queue_of(const graph& g, time_length length) {
  if (g.is_snapshot()) throw invalid_input("a window cannot change a snapshot, which is read-only");
  return detail::dispatch(g.device(), nullptr,
                          [&](auto on) { return run_queue_edges(on, g, clock_of(g, length)); });
}

void check_batch(const edge_batch& batch, std::size_t times) {
  detail::require_length("times", times, batch.sources.size());
  if (times > max_batch_size) {
    throw invalid_input(
        fmt::format("a batch holds at most {} updates, not {}", max_batch_size, times));
  }
  if (batch.duplicates == on_duplicate::keep || batch.duplicates == on_duplicate::least) {
    throw invalid_input(
        "in a window a repeated edge takes a new time, so `duplicates` must be replace or sum");
  }
  if (std::ranges::count(batch.columns, sliding_window::time_column, &column_span::name) > 0) {
    throw invalid_input("a window fills column 'time' itself, from the times that it is given");
  }
}

}  // namespace

sliding_window::sliding_window(time_length length, graph_options options)
    : sliding_window(vespid::graph(with_time_column(std::move(options))), length, std::nullopt) {}

sliding_window sliding_window::resume(vespid::graph&& g, time_length length,
                                      std::optional<exact_time> now) {
  return {std::move(g), length, now};
}

sliding_window::sliding_window(vespid::graph&& g, time_length length, std::optional<exact_time> now)
    : length_(checked_length(length)),
      now_(checked_time(now)),
      times_chosen_(times_of(g).type != column_type::untyped),
      queue_(std::make_unique<detail::expiry_queue>(queue_of(g, length))),
      graph_(std::move(g)) {
  const detail::window_clock clock = clock_of(graph_, length);
  for (const detail::expiry_run& run : queue_->runs) {
    now_ = std::max(now_, std::optional(clock.time_at(run.latest)));
  }
  // Untyped times have just been read as doubles, so whole-number times cannot be added to them.
  if (!times_chosen_ && graph_.num_edges() > 0) {
    graph_access::columns(graph_)[clock.column].type = clock.type;
  }
}

sliding_window::sliding_window(sliding_window&&) noexcept = default;
sliding_window& sliding_window::operator=(sliding_window&&) noexcept = default;
sliding_window::~sliding_window() = default;

changes sliding_window::apply(const edge_batch& batch, std::span<const double> times,
                              std::optional<exact_time> end, stream work) {
  if (!times.empty() && !times_chosen_ && times_of(graph_).type == column_type::int64) {
    make_times_real();
  }
  return slide(batch, {std::string(time_column), times}, end, work);
}

changes sliding_window::slide(const edge_batch& batch, const column_span& times,
                              std::optional<exact_time> end, stream work) {
  const std::size_t count = times.size();
  check_batch(batch, count);
  if (count > 0) detail::find_column(graph_.columns(), time_column, times.width(), times.type());
  // A first batch that was refused may have left entries, whose times could be of another type.
  if (times_of(graph_).type == column_type::untyped) queue_->runs.clear();
  return detail::dispatch(graph_.device(), work, [&](auto on) {
    detail::staging copies(graph_.device());
    detail::timed_batch timed{
        .updates = stage_batch(copies, graph_access::shape(graph_), batch, 0, count),
        .times =
            static_cast<const std::uint64_t*>(copies.bring(times.data(), times.width(), 0, count)),
        .clock = clock_of(graph_, length_, times.type()),
        .now = std::max(now_, checked_time(end))};
    changes made = run_slide(on, graph_, *queue_, timed);
    now_ = timed.now;
    return made;
  });
}

// No time changes its value, so the conversion is not a batch that incremental algorithms must be
// given.
void sliding_window::make_times_real() {
  std::vector<double> reals;
  for (const std::int64_t time : graph_.column<std::int64_t>(time_column).to_host()) {
    if (static_cast<exact_time>(reals.emplace_back(static_cast<double>(time))) != time) {
      throw invalid_input(fmt::format(
          "the window's times are whole numbers, and {} would change among reals", time));
    }
  }
  const coo_arrays arcs = graph_.to_coo();
  graph_access::retype(graph_,
                       {arcs.sources, arcs.targets, {}, {{std::string(time_column), reals}}});
  queue_->runs.clear();
}

double sliding_window::length() const noexcept {
  const column_spec& times = times_of(graph_);
  const time_unit unit =
      times.type == column_type::date ? time_unit::s : times.unit.value_or(time_unit::s);
  return static_cast<double>(length_.in(unit, unit));
}

memory_usage sliding_window::memory() const noexcept {
  memory_usage usage = graph_.memory();
  usage.scratch += queue_->capacity() * sizeof(detail::timed_edge);
  return usage;
}

}  // namespace vespid
