// Watching a long algorithm, and ending it early.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace vespid {

struct algorithm_progress {
  std::chrono::duration<double> elapsed{};  ///< Since the watch was made.
  /// What `done` and `total` count, such as "sources". Empty if there is nothing to count.
  std::string_view unit;
  std::uint64_t done = 0;
  std::optional<std::uint64_t> total;

  /// Such as "12 s, 400 of 1600 sources (25%)".
  [[nodiscard]] std::string text() const;
};

/// While a watch lives, the algorithms that its thread runs call `report` on that thread, at most
/// once in each `interval`. An exception from `report` ends the algorithm and reaches its caller. A
/// call that changes a graph, an id map or an incremental object never reports, so it is never left
/// half done.
class progress_watch {
 public:
  using callback = std::function<void(const algorithm_progress&)>;
  using clock = std::chrono::steady_clock;

  explicit progress_watch(callback report,
                          clock::duration interval = std::chrono::milliseconds(100));
  progress_watch(const progress_watch&) = delete;
  progress_watch& operator=(const progress_watch&) = delete;
  ~progress_watch();

  /// Calls `report` if the interval has passed.
  void report_if_due();

 private:
  callback report_;
  clock::duration interval_;
  clock::time_point began_ = clock::now();
  clock::time_point due_ = began_ + interval_;
  progress_watch* outer_;
};

}  // namespace vespid
