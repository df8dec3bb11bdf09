// A line on the terminal that says how far a long job has got. It is for the front ends: the
// library itself never prints.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <tuple>
#include <utility>

namespace vespid::detail {

/// It is on standard error, appears only if that is a terminal, and is wiped at the end.
class status_line {
 public:
  using clock = std::chrono::steady_clock;

  status_line() = default;
  explicit status_line(clock::duration delay) : next_(clock::now() + delay) {}
  status_line(const status_line&) = delete;
  status_line& operator=(const status_line&) = delete;
  ~status_line() { wipe(); }

  /// After the delay, which is half a second unless given, and then ten times a second.
  [[nodiscard]] bool is_due() {
    const clock::time_point now = clock::now();
    if (now < next_) return false;
    if (::isatty(STDERR_FILENO) == 0) next_ = clock::time_point::max();
    return now >= next_;
  }

  void show(const std::string& text) {
    next_ = clock::now() + std::chrono::milliseconds(100);
    shown_ = true;
    std::ignore = std::fprintf(stderr, "\r\033[K%s", text.c_str());
  }

  void wipe() {
    if (std::exchange(shown_, false)) std::ignore = std::fputs("\r\033[K", stderr);
  }

 private:
  clock::time_point next_ = clock::now() + std::chrono::milliseconds(500);
  bool shown_ = false;
};

}  // namespace vespid::detail
