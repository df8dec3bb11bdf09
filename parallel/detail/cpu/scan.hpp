// Scan and reduction on the CPU. backend.hpp has the contract.
//
// The input is cut into stretches by its length alone, so floating-point results do not depend on
// the number of threads.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <numeric>

#include <vespid/parallel/detail/cpu/launch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class T>
struct stretch_totals {
  static constexpr std::size_t most = 256;
  static constexpr std::size_t shortest = 4096;

  template <class ValueAt, class Combine>
  stretch_totals(std::size_t items, T identity, const ValueAt& value_at, Combine combine)
      : length(std::max(shortest, divide_up(items, most))), count(divide_up(items, length)) {
    for_each_stretch(items, length, [&](std::size_t begin, std::size_t end) {
      T total = identity;
      for (std::size_t i = begin; i < end; ++i) total = combine(total, value_at(i));
      totals[begin / length] = total;
    });
  }

  std::size_t length;
  std::size_t count;
  std::array<T, most> totals{};
};

template <class T, class ValueAt, class Consume>
T scan_to_total(std::size_t count, const ValueAt& value_at, const Consume& consume) {
  const stretch_totals<T> parts(count, T{}, value_at, std::plus<>{});
  for_each_stretch(count, parts.length, [&](std::size_t begin, std::size_t end) {
    T before =
        std::accumulate(parts.totals.begin(), parts.totals.begin() + begin / parts.length, T{});
    for (std::size_t i = begin; i < end; ++i) {
      const T own = value_at(i);
      consume(i, before, own);
      before = before + own;
    }
  });
  return std::accumulate(parts.totals.begin(), parts.totals.begin() + parts.count, T{});
}

template <class T, class ValueAt, class Consume>
void scan(std::size_t count, const ValueAt& value_at, const Consume& consume) {
  scan_to_total<T>(count, value_at, consume);
}

template <class T, class ValueAt, class Combine = std::plus<>>
T reduce(std::size_t count, T identity, const ValueAt& value_at, Combine combine = {}) {
  const stretch_totals<T> parts(count, identity, value_at, combine);
  return std::accumulate(parts.totals.begin(), parts.totals.begin() + parts.count, identity,
                         combine);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
