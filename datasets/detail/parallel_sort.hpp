// std::sort on all cores, for host arrays.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::detail {

/// In place, and not stable. Each round splits every part at its median; then the parts are sorted.
template <class T, class Less = std::less<>>
void parallel_sort(std::vector<T>& items, Less less = {}) {
  constexpr std::size_t smallest_part = std::size_t{1} << 14;
  const auto edge = [&](std::size_t part, std::size_t parts) {
    return items.begin() + static_cast<std::ptrdiff_t>(items.size() * part / parts);
  };
  const auto threads = static_cast<std::size_t>(cpu_threads());
  std::size_t parts = 1;
  for (; parts < threads && items.size() / parts > smallest_part; parts *= 2) {
    parallel_for(parts, 1, [&](std::size_t i) {
      std::nth_element(edge(i, parts), edge((2 * i) + 1, 2 * parts), edge(i + 1, parts), less);
    });
  }
  parallel_for(parts, 1,
               [&](std::size_t i) { std::sort(edge(i, parts), edge(i + 1, parts), less); });
}

}  // namespace vespid::detail
