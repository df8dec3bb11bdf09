// Remembers each edge's latest time, and hands out the edges that have grown too old.
//
// With it a reader writes a window into the stream, as plain erasures. Unlike a sliding_window, it
// knows them before the batch is applied, and the graph needs no column of times.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

namespace vespid::detail {

/// Its memory follows the edges in the window, however often they are repeated.
class latest_times {
 public:
  void touch(std::uint64_t edge, double time) {
    const auto [place, is_new] = latest_.try_emplace(edge, time);
    if (is_new) queue_.emplace(time, edge);
    place->second = std::max(place->second, time);
  }

  /// No edge's latest time is before this.
  [[nodiscard]] std::optional<double> earliest() const {
    return queue_.empty() ? std::nullopt : std::optional(queue_.top().first);
  }

  /// Forgets the edges whose latest time is_too_old, and calls erase(edge) for each.
  template <class IsTooOld, class Erase>
  void expire(IsTooOld is_too_old, Erase erase) {
    while (!queue_.empty() && is_too_old(queue_.top().first)) {
      const auto place = latest_.find(queue_.top().second);
      queue_.pop();
      if (is_too_old(place->second)) {
        erase(place->first);
        latest_.erase(place);
      } else {
        queue_.emplace(place->second, place->first);
      }
    }
  }

 private:
  using timed_edge = std::pair<double, std::uint64_t>;

  std::unordered_map<std::uint64_t, double> latest_;
  // Each edge once, under one of its times. It moves back only when it comes to the front.
  std::priority_queue<timed_edge, std::vector<timed_edge>, std::greater<>> queue_;
};

}  // namespace vespid::detail
