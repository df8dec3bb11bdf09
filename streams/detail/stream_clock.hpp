// A stream's steps and its window, as arithmetic on its times.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <optional>

#include <vespid/datasets/detail/columns/times.hpp>
#include <vespid/datasets/detail/time_range.hpp>
#include <vespid/streams/update_reader.hpp>

namespace vespid::detail {

/// All its times and lengths count ticks: nanoseconds for dates, and else the stream's own unit.
class stream_clock {
 public:
  stream_clock(const batching_options& batches, const time_scale& scale)
      : tick_(scale.tick),
        plain_unit_(scale.plain_unit),
        step_(batches.step.value_or(1).in(tick_, plain_unit_)),
        window_(batches.window.value_or(0).in(tick_, plain_unit_)) {
    if (batches.origin.empty()) return;
    origin_ = batches.origin == "midnight" ? 0 : scale.parse("origin", batches.origin);
  }

  /// The first time that it is shown lies in the first step, and without an origin begins it.
  void start_at(exact_time time) {
    if (first_) return;
    const exact_time origin = origin_.value_or(time);
    first_ = origin +
             (step_ * std::floor((time - origin + rounding_slack({time, origin, step_})) / step_));
  }
  void pass(exact_time time) { latest_ = std::max(latest_, time); }
  [[nodiscard]] exact_time first() const { return first_.value_or(0); }
  [[nodiscard]] exact_time latest_ticks() const { return latest_; }

  /// The k, from 0, of the step that holds `time`.
  [[nodiscard]] exact_time step_of(exact_time time) const {
    return step_after(time, 0, last_step_);
  }
  /// The k of the step at whose end a row of this time leaves the window.
  [[nodiscard]] exact_time step_of_expiry(exact_time time) const {
    return step_after(time, window_, last_expiry_);
  }
  [[nodiscard]] exact_time end_ticks(exact_time step) const {
    return first() + ((step + 1) * step_);
  }
  /// The earliest time in the window that ends at `end`.
  [[nodiscard]] exact_time window_start(exact_time end) const {
    return end - window_ - rounding_slack({end, window_, first()});
  }

  // These two count what a plain number counts, as users see them.
  [[nodiscard]] exact_time end_of(exact_time step) const {
    return in_unit(end_ticks(step), tick_, plain_unit_);
  }
  [[nodiscard]] exact_time latest() const { return in_unit(latest_, tick_, plain_unit_); }

 private:
  struct found_step {
    exact_time from = 0;
    exact_time until = 0;
    exact_time step = 0;
  };

  // How far rounding may have moved a sum of these: 0.3 is three steps of 0.1, though not in
  // binary. Whole numbers are exact.
  static exact_time rounding_slack(std::initializer_list<exact_time> terms) {
    const auto is_whole = [](exact_time term) {
      return as_whole(term) || std::abs(term) >= 0x1p63;
    };
    if (std::ranges::all_of(terms, is_whole)) return 0;
    exact_time size = 0;
    for (const exact_time term : terms) size += std::abs(term);
    return 2 * std::numeric_limits<double>::epsilon() * size;
  }

  // Times come nearly in order, so most lie well inside the step that was found last.
  exact_time step_after(exact_time time, exact_time later, found_step& last) const {
    if (time >= last.from && time < last.until) return last.step;
    const exact_time first = first_.value_or(time);
    const exact_time step =
        std::floor((time - first + later + rounding_slack({time, later, first, step_})) / step_);
    const exact_time from = first + (step * step_) - later;
    const exact_time margin = 2 * rounding_slack({0.5, from, later, first, 2 * step_});
    if (first_) last = {.from = from + margin, .until = from + step_ - margin, .step = step};
    return step;
  }

  time_unit tick_;
  time_unit plain_unit_;
  exact_time step_;
  exact_time window_;
  std::optional<exact_time> origin_;
  std::optional<exact_time> first_;
  mutable found_step last_step_;
  mutable found_step last_expiry_;
  exact_time latest_ = std::numeric_limits<exact_time>::lowest();
};

}  // namespace vespid::detail
