// A hint about host memory. It changes nothing but speed.
#pragma once

#include <cstddef>

namespace vespid::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Huge pages take far fewer faults to fill, and far fewer misses to read at random.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace vespid::detail
