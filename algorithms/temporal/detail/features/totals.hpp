// What a stretch of events comes to. Sums are kept in twice a double's precision and rounded once,
// so that they do not depend on how the stretch was divided, and a small deviation survives a large
// mean.
#pragma once

#include <cmath>
#include <cstdint>

#include <vespid/algorithms/temporal/detail/timelines.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

/// A number as the sum of two doubles (Dekker, 1971). `high` is the double that is nearest to it.
struct double_double {
  double high = 0;
  double low = 0;

  VESPID_DEVICE double_double operator+(const double_double& other) const {
    const double sum = high + other.high;
    if (!std::isfinite(sum)) return {sum};
    const double taken = sum - high;
    const double error = (high - (sum - taken)) + (other.high - taken) + (low + other.low);
    const double nearest = sum + error;
    return {nearest, error - (nearest - sum)};
  }

  // Each product is an explicit fma, since a compiler may fuse a plain one with the next addition.
  VESPID_DEVICE double_double operator*(const double_double& other) const {
    const double product = std::fma(high, other.high, 0.0);
    const double error = std::fma(high, other.high, -product);
    return {product, std::fma(high, other.low, std::fma(low, other.high, error))};
  }
};

struct totals {
  double_double sum;
  double_double squares;
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  std::uint32_t count = 0;
  log_slot first_slot = no_log_slot;
  log_slot last_slot = 0;

  static VESPID_DEVICE totals of(const ranked_event& event) {
    const double_double weight{event.weight};
    return {weight, weight * weight, event.weight, event.weight, 1, event.slot, event.slot};
  }

  VESPID_DEVICE totals operator+(const totals& other) const {
    return {sum + other.sum,
            squares + other.squares,
            minimum{}(least, other.least),
            maximum{}(greatest, other.greatest),
            count + other.count,
            minimum{}(first_slot, other.first_slot),
            maximum{}(last_slot, other.last_slot)};
  }

  /// Of the population. There must be an event.
  [[nodiscard]] VESPID_DEVICE double deviation() const {
    if (least == greatest) return 0;
    const double_double spread = squares * double_double{static_cast<double>(count)} +
                                 sum * double_double{-sum.high, -sum.low};
    return spread.high < 0 ? 0 : std::sqrt(spread.high) / count;
  }
};

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
