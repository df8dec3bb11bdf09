// Finds the latest of the caller's own positions from which a resumed stream can be fed again.
//
// Several records may share a position, so that is always the first record of one. A window is not
// saved, so it is also before every record that the window still holds.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>

#include <vespid/datasets/detail/formats/stream_place.hpp>

namespace vespid::detail {

class position_tracker {
 public:
  /// Is shown each record's position, with the place and the latest time before that record.
  void see(std::string_view position, const stream_place& before, exact_time latest_before) {
    if (!candidates_.empty() && candidates_.back().position == position) return;
    // Only the last candidate may lie close to the one before it, so that a long window has few.
    constexpr std::uint64_t least_spacing = 256;
    const std::size_t count = candidates_.size();
    if (count < 2 || candidates_.back().records >= candidates_[count - 2].records + least_spacing) {
      candidates_.emplace_back();
    }
    restart_point& next = candidates_.back();
    next.position = position;
    next.records = before.records;
    next.of_records = before.of_records;
    next.latest_time = latest_before;
  }

  /// `is_past(time)` says whether a record of that time, or an earlier one, no longer matters.
  template <class IsPast>
  std::optional<restart_point> latest(IsPast is_past) {
    while (candidates_.size() > 1 && is_past(candidates_[1].latest_time)) candidates_.pop_front();
    return candidates_.empty() ? std::nullopt : std::optional(candidates_.front());
  }

 private:
  std::deque<restart_point> candidates_;
};

}  // namespace vespid::detail
