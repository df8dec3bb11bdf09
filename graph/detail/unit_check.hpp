// A date, or a length such as 7d, takes plain numbers for seconds, unless they look like something
// else.
#pragma once

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include <vespid/graph/time.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

class unit_check {
 public:
  explicit unit_check(std::string file) : file_(std::move(file)) {}

  /// Throws invalid_input at once if the time is too large to be seconds.
  void see(exact_time time) {
    if (std::abs(time) > most_seconds) {
      refuse(fmt::format("the time {} is too large for that", time_text(time)),
             compose("{}, us or ns", option("time_unit", "ms")));
    }
    // Rounding a long double takes longer than parsing a whole row does.
    if (!are_dates_ && !are_years_ && !are_days_) return;
    const std::int64_t whole = time == std::floor(time) ? static_cast<std::int64_t>(time) : 0;
    are_dates_ = are_dates_ && whole >= 1500'00'00 && whole < 2200'00'00 &&
                 (std::chrono::year(static_cast<int>(whole / 1'00'00)) /
                  static_cast<int>(whole / 100 % 100) / static_cast<int>(whole % 100))
                     .ok();
    are_years_ = are_years_ && whole >= 1500 && whole <= 2100;
    are_days_ = are_days_ && time >= 20'000 && time <= 80'000;
  }

  /// Called when all of a file's times, one or more, have been seen.
  void finish() const {
    if (are_dates_) refuse("all look like dates", option("time_format", "%Y%m%d"));
    if (are_years_) refuse("all look like years", option("time_format", "%Y"));
    if (are_days_) refuse("all look like a spreadsheet's days", option("time_unit", "d"));
  }

  /// For times of which only the two ends are at hand.
  void check(exact_time earliest, exact_time latest) {
    see(earliest);
    see(latest);
    finish();
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, const message& remedy) const {
    throw invalid_input(
        compose("{}: a date, or a length such as 7d, takes the times for seconds, but {}; say what "
                "they are, as with "
                "{}, or confirm them with {}",
                file_, cause, remedy, option("time_unit", "s")));
  }

  std::string file_;
  bool are_dates_ = true;
  bool are_years_ = true;
  bool are_days_ = true;
};

}  // namespace vespid::detail
