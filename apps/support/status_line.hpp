// A line on the terminal that says how far a long job has got.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string_view>
#include <tuple>
#include <utility>

namespace vespid::app {

/// It is on standard error, appears only if that is a terminal, and is wiped at the end.
class status_line {
 public:
  status_line() = default;
  status_line(const status_line&) = delete;
  status_line& operator=(const status_line&) = delete;
  ~status_line() { wipe(); }

  /// After half a second, and then ten times a second.
  [[nodiscard]] bool is_due() const { return on_terminal_ && clock::now() >= next_; }

  void show(std::string_view text) {
    next_ = clock::now() + std::chrono::milliseconds(100);
    shown_ = true;
    fmt::print(stderr, "\r\033[K{}", text);
  }

  void wipe() {
    if (std::exchange(shown_, false)) std::ignore = std::fputs("\r\033[K", stderr);
  }

 private:
  using clock = std::chrono::steady_clock;

  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  clock::time_point next_ = clock::now() + std::chrono::milliseconds(500);
  bool shown_ = false;
};

}  // namespace vespid::app
