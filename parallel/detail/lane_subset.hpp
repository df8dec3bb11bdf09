// Warp-aggregated atomics: lanes that want the same thing elect one lane to ask for all. One
// address serves only about 1.4 billion atomic operations a second, so aggregation decides the
// speed of every shared counter.
#pragma once

#include <cstdint>

#include <vespid/parallel/detail/atomic.hpp>
#include <vespid/parallel/detail/group.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The lanes of a group that take part and name the same key. All lanes of the group construct the
/// subset and call once(); a lane that does not take part gets meaningless results.
template <class Group>
class lane_subset {
 public:
  VESPID_DEVICE lane_subset(Group lanes, bool takes_part)
      : lanes_(lanes), mask_(lanes.ballot(takes_part)), takes_part_(takes_part) {}
  VESPID_DEVICE lane_subset(Group lanes, bool takes_part, std::uint32_t key)
      : lane_subset(lanes, takes_part) {
    mask_ &= lanes.match(key);
  }

  [[nodiscard]] VESPID_DEVICE unsigned size() const { return count_bits(mask_); }
  [[nodiscard]] VESPID_DEVICE unsigned rank() const { return rank_among(lanes_, mask_); }

  /// Runs `compute` on the subset's first lane alone, and gives the whole subset the result.
  template <class Compute>
  VESPID_DEVICE auto once(Compute compute) const {
    decltype(compute()) result{};
    if (takes_part_ && rank() == 0) result = compute();
    return lanes_.shuffle(result, takes_part_ ? lowest_bit(mask_) : lanes_.rank());
  }

 private:
  Group lanes_;
  std::uint32_t mask_;
  bool takes_part_;
};

/// An aggregated atomic_add, which any thread may call at any time. Lanes that happen to add the
/// same amount to the same place together share one atomic operation; no lane waits for a lane that
/// is elsewhere.
template <memory_order Order = relaxed, class T>
VESPID_DEVICE T add_together(T& place, operand<T> amount) {
  const auto lanes = active_lanes();
  const std::uint32_t mask = lanes.match(reinterpret_cast<std::uintptr_t>(&place)) &
                             lanes.match(static_cast<std::uint64_t>(amount));
  const auto rank = static_cast<T>(rank_among(lanes, mask));
  T before = 0;
  if constexpr (Order != relaxed) lanes.sync();
  if (rank == 0) before = atomic_add<Order>(place, amount * static_cast<T>(count_bits(mask)));
  if constexpr (Order != relaxed) lanes.sync();
  return lanes.shuffle(before, lowest_bit(mask)) + rank * amount;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
