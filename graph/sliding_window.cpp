#include <vespid/graph/sliding_window.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/expiry_queue.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

using detail::graph_access;

double checked_length(double length) {
  if (length > 0 && std::isfinite(length)) return length;
  throw invalid_input(
      fmt::format("a window's length must be finite and more than zero, not {}", length));
}

std::optional<double> checked_time(std::optional<double> time) {
  if (!time || std::isfinite(*time)) return time;
  throw invalid_input(fmt::format("a window's time must be finite, not {}", *time));
}

graph_options with_time_column(graph_options options) {
  const column_spec times{std::string(sliding_window::time_column), sizeof(double)};
  if (std::ranges::count(options.columns, times.name, &column_spec::name) == 0) {
    options.columns.push_back(times);
  }
  return options;
}

std::size_t time_column_of(const graph& g) {
  return detail::find_column(g.columns(), time_column, sizeof(double), column_type::float64);
}

detail::expiry_queue queue_of(const graph& g) {
  if (g.is_snapshot()) throw invalid_input("a window cannot change a snapshot, which is read-only");
  return detail::dispatch(g.device(), nullptr,
                          [&](auto on) { return run_queue_edges(on, g, time_column_of(g)); });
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

sliding_window::sliding_window(double length, graph_options options)
    : sliding_window(vespid::graph(with_time_column(std::move(options))), length, std::nullopt) {}

sliding_window sliding_window::resume(vespid::graph&& g, double length, std::optional<double> now) {
  return {std::move(g), length, now};
}

sliding_window::sliding_window(vespid::graph&& g, double length, std::optional<double> now)
    : length_(checked_length(length)),
      now_(checked_time(now)),
      queue_(std::make_unique<detail::expiry_queue>(queue_of(g))),
      graph_(std::move(g)) {
  for (const detail::expiry_run& run : queue_->runs) {
    now_ = std::max(now_, std::optional(detail::time_of(run.latest)));
  }
}

sliding_window::sliding_window(sliding_window&&) noexcept = default;
sliding_window& sliding_window::operator=(sliding_window&&) noexcept = default;
sliding_window::~sliding_window() = default;

changes sliding_window::apply(const edge_batch& batch, std::span<const double> times,
                              std::optional<double> end, stream work) {
  check_batch(batch, times.size());
  return detail::dispatch(graph_.device(), work, [&](auto on) {
    detail::staging copies(graph_.device());
    detail::timed_batch timed{
        .updates = stage_batch(copies, graph_access::shape(graph_), batch, 0, times.size()),
        .times = copies.bring(times).data(),
        .time_column = time_column_of(graph_),
        .length = length_,
        .now = std::max(now_, checked_time(end))};
    changes made = run_slide(on, graph_, *queue_, timed);
    now_ = timed.now;
    return made;
  });
}

memory_usage sliding_window::memory() const noexcept {
  memory_usage usage = graph_.memory();
  usage.scratch += queue_->capacity() * sizeof(detail::timed_edge);
  return usage;
}

}  // namespace vespid
