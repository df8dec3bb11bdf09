// The rows that a window still holds, by pair, for the rules under which an edge's values depend on
// more than its last row. When a row expires, its weight leaves the edge's sum.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

#include <vespid/graph/time.hpp>
#include <vespid/graph/types.hpp>

namespace vespid::detail {

struct row_values {
  double weight = 1;
  std::vector<std::uint64_t> columns;
};

class live_rows {
 public:
  explicit live_rows(on_duplicate rule) : rule_(rule) {}

  /// Returns what the pair's live rows come to with this one.
  const row_values& add(std::uint64_t edge, exact_time time, row_values values) {
    pair_rows& pair = pairs_[edge];
    pair.rows.empty() ? void(pair.merged = values) : merge(pair.merged, values);
    pair.rows.push_back({.time = time, .values = std::move(values)});
    by_time_.emplace(time, edge);
    return pair.merged;
  }

  void erase(std::uint64_t edge) { pairs_.erase(edge); }

  /// No row's time is before this.
  [[nodiscard]] std::optional<exact_time> earliest() const {
    return by_time_.empty() ? std::nullopt : std::optional(by_time_.top().first);
  }

  /// Forgets the rows whose time is_too_old. For each pair that loses some it calls
  /// restate(edge, values), with what the rest come to, or with null if there are none.
  template <class IsTooOld, class Restate>
  void expire(IsTooOld is_too_old, Restate restate) {
    ++round_;
    for (; !by_time_.empty() && is_too_old(by_time_.top().first); by_time_.pop()) {
      const auto found = pairs_.find(by_time_.top().second);
      if (found == pairs_.end() || std::exchange(found->second.round, round_) == round_) continue;
      auto& [rows, merged, round] = found->second;
      if (std::erase_if(rows, [&](const timed_row& row) { return is_too_old(row.time); }) == 0)
        continue;
      // The sum is made afresh, since subtracting would leave the rounding of what has gone.
      for (std::size_t i = 0; i < rows.size(); ++i) {
        i == 0 ? void(merged = rows[i].values) : merge(merged, rows[i].values);
      }
      restate(found->first, rows.empty() ? nullptr : &merged);
      if (rows.empty()) pairs_.erase(found);
    }
  }

 private:
  struct timed_row {
    exact_time time;
    row_values values;
  };
  struct pair_rows {
    std::vector<timed_row> rows;
    row_values merged;
    std::uint64_t round = 0;  // The last call of expire that looked at them.
  };
  using queued_row = std::pair<exact_time, std::uint64_t>;

  void merge(row_values& merged, const row_values& next) const {
    if (rule_ == on_duplicate::sum) merged = {merged.weight + next.weight, next.columns};
    if (rule_ == on_duplicate::least && next.weight < merged.weight) merged = next;
  }

  on_duplicate rule_;
  std::unordered_map<std::uint64_t, pair_rows> pairs_;
  std::priority_queue<queued_row, std::vector<queued_row>, std::greater<>> by_time_;
  std::uint64_t round_ = 0;
};

}  // namespace vespid::detail
