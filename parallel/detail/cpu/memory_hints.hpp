// Hints about host memory. They change nothing but speed.
#pragma once

#include <cstddef>

namespace vespid::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Huge pages take far fewer faults to fill, and far fewer misses to read at random.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Maps the pages of unused room on several threads, since faulting a page in costs more than
/// filling it. What the room held is lost.
void fault_in(void* start, std::size_t bytes);

/// values.reserve(count), for an array that will be filled from the front.
template <class Array>
void reserve_large(Array& values, std::size_t count) {
  if (count <= values.capacity()) return;
  Array larger;
  larger.reserve(count);
  prefer_huge_pages(larger.data(), count * sizeof(typename Array::value_type));
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

/// values.resize(count), for an array that will be filled whole.
template <class Array>
void resize_large(Array& values, std::size_t count) {
  reserve_large(values, count);
  if (count > values.size()) {
    fault_in(values.data() + values.size(),
             (count - values.size()) * sizeof(typename Array::value_type));
  }
  values.resize(count);
}

}  // namespace vespid::detail
