// Integer helpers for host and device code alike.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {

template <class T, class U>
VESPID_HOST_DEVICE constexpr T divide_up(T value, U divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <class T, class U>
VESPID_HOST_DEVICE constexpr T round_up(T value, U multiple) {
  return divide_up(value, multiple) * multiple;
}

/// The first index in [begin, end) at which `holds` is false; `holds` must be true below that index
/// and false from it on.
template <class Index, class Predicate>
VESPID_HOST_DEVICE constexpr Index partition_point(Index begin, Index end, Predicate holds) {
  while (begin < end) {
    const Index middle = begin + (end - begin) / 2;
    if (holds(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

/// partition_point for an answer that is likely to be near `begin`.
template <class Index, class Predicate>
VESPID_HOST_DEVICE constexpr Index gallop(Index begin, Index end, Predicate holds) {
  for (Index step = 1; step <= end - begin; step *= 2) {
    if (!holds(begin + step - 1)) return partition_point(begin, Index(begin + step - 1), holds);
    begin += step;
  }
  return partition_point(begin, end, holds);
}

/// std::bit_cast, for any CUDA toolkit. Doubles that are not negative sort as their bits do.
template <class To, class From>
VESPID_HOST_DEVICE To same_bits(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

/// SplitMix64 (Steele, Lea and Flood, 2014): a bijection that spreads every bit over all others.
VESPID_HOST_DEVICE constexpr std::uint64_t mix(std::uint64_t x) {
  x += 0x9E3779B97F4A7C15ULL;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
  return x ^ (x >> 31);
}

inline namespace VESPID_BACKEND {

VESPID_HOST_DEVICE inline unsigned count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// The number of bits needed to write `value`.
VESPID_HOST_DEVICE inline unsigned bit_width(std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return 32 - __clz(static_cast<int>(value));
#else
  return std::bit_width(value);
#endif
}

/// The place of the lowest set bit. `bits` must not be 0.
VESPID_HOST_DEVICE inline unsigned lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
