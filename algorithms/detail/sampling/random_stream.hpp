// Random numbers that depend only on a seed and on what they are for, so that no schedule changes
// them. Every device rounds each operation here alike: none is left for a compiler to fuse.
#pragma once

#include <cmath>
#include <cstdint>

#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class random_stream {
 public:
  VESPID_HOST_DEVICE explicit random_stream(std::uint64_t seed) : state_(mix(seed)) {}

  /// An independent stream for each `index`.
  [[nodiscard]] VESPID_HOST_DEVICE random_stream branch(std::uint64_t index) const {
    return random_stream(state_ + index);
  }

  VESPID_HOST_DEVICE std::uint64_t bits() { return state_ = mix(state_); }

  /// A number from 0 up to `bound`: the high word of a product of 96 bits.
  VESPID_HOST_DEVICE std::uint32_t below(std::uint32_t bound) {
    const std::uint64_t word = bits();
    return static_cast<std::uint32_t>(((word >> 32) * bound + ((word & ~0U) * bound >> 32)) >> 32);
  }

  /// A number strictly between 0 and 1.
  VESPID_HOST_DEVICE double fraction() { return static_cast<double>(bits() >> 11 | 1) * 0x1p-53; }

  /// True with odds of `part` in `whole`.
  VESPID_HOST_DEVICE bool accepts(double part, double whole) { return fraction() < part / whole; }

  /// An exponential variate of mean 1. The devices' own logarithms differ in the last bit, so this
  /// sums a series, to a relative error of 1e-10.
  VESPID_HOST_DEVICE double exponential() {
    int exponent = 0;
    double mantissa = std::frexp(fraction(), &exponent);
    if (mantissa < 0.7071) {
      mantissa *= 2;
      --exponent;
    }
    const double s = (mantissa - 1) / (mantissa + 1);
    double series = 2.0 / 11;
    VESPID_UNROLL
    for (int odd = 9; odd > 0; odd -= 2) series = std::fma(series, s * s, 2.0 / odd);
    constexpr double log_of_2 = 0x1.62e42fefa39efp-1;
    return -std::fma(static_cast<double>(exponent), log_of_2, s * series);
  }

  /// An index below `count`, in proportion to weight_at(index), by rejection. `greatest` is the
  /// greatest weight and is not 0, so a draw takes at most `count` tries on average.
  template <class WeightAt>
  VESPID_DEVICE std::uint32_t by_weight(std::uint32_t count, double greatest,
                                        const WeightAt& weight_at) {
    for (;;) {
      const std::uint32_t index = below(count);
      if (accepts(weight_at(index), greatest)) return index;
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
