// Hints about host memory. They change nothing but speed.
#pragma once

#include <cstddef>
#include <vector>

namespace vespid::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Huge pages take far fewer faults to fill, and far fewer misses to read at random.
void prefer_huge_pages(void* start, std::size_t bytes);

/// values.reserve(count), for an array that will be filled from the front.
template <class T>
void reserve_large(std::vector<T>& values, std::size_t count) {
  if (count <= values.capacity()) return;
  std::vector<T> larger;
  larger.reserve(count);
  prefer_huge_pages(larger.data(), count * sizeof(T));
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

}  // namespace vespid::detail
