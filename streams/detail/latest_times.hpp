// Remembers each edge's latest time, and hands out the edges that have grown too old.
//
// With it a reader writes a window into the stream, as plain erasures. Unlike a sliding_window, it
// knows them before the batch is applied, and the graph needs no column of times.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <vector>

#include <vespid/streams/detail/edge_times.hpp>

namespace vespid::detail {

/// Its memory follows the edges in the window, however often they are repeated.
class latest_times {
 public:
  void touch(std::uint64_t edge, exact_time time) {
    latest_.fetch(edge);
    touched_.push_back({time, edge});
    if (touched_.size() == fetched_ahead) settle();
  }

  /// No edge's latest time is before this.
  [[nodiscard]] std::optional<exact_time> earliest() {
    settle();
    if (in_order_.empty() && others_.empty()) return std::nullopt;
    if (in_order_.empty()) return others_.top().time;
    return std::min(in_order_.front().time,
                    (others_.empty() ? in_order_.front() : others_.top()).time);
  }

  /// Forgets the edges whose latest time is_too_old, and calls erase(edge) for each.
  template <class IsTooOld, class Erase>
  void expire(IsTooOld is_too_old, Erase erase) {
    settle();
    const auto review = [&](edge_at_time queued) {
      const exact_time time = *latest_.find(queued.edge);
      if (time != queued.time && !is_too_old(time)) return enqueue({time, queued.edge});
      erase(queued.edge);
      latest_.erase(queued.edge);
    };
    while (!in_order_.empty() && is_too_old(in_order_.front().time)) {
      if (in_order_.size() > fetched_ahead) latest_.fetch(in_order_[fetched_ahead].edge);
      review(in_order_.front());
      in_order_.pop_front();
    }
    while (!others_.empty() && is_too_old(others_.top().time)) {
      const edge_at_time first = others_.top();
      others_.pop();
      review(first);
    }
  }

 private:
  static constexpr std::size_t fetched_ahead = 16;

  struct is_later {
    bool operator()(edge_at_time a, edge_at_time b) const { return a.time > b.time; }
  };

  void settle() {
    for (const edge_at_time next : touched_) {
      if (exact_time* const known = latest_.find(next.edge)) {
        *known = std::max(*known, next.time);
      } else {
        latest_.add(next);
        enqueue(next);
      }
    }
    touched_.clear();
  }

  void enqueue(edge_at_time next) {
    const bool fits = in_order_.empty() || in_order_.back().time <= next.time;
    fits ? in_order_.push_back(next) : others_.push(next);
  }

  std::vector<edge_at_time> touched_;  // Their slots are on the way to the cache.
  edge_times latest_;
  // Each edge is in one of these, under one of its times. It moves back when it comes to the front.
  std::deque<edge_at_time> in_order_;
  std::priority_queue<edge_at_time, std::vector<edge_at_time>, is_later> others_;
};

}  // namespace vespid::detail
