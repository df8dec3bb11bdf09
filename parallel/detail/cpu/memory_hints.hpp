// Hints about host memory. They change nothing but speed.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {

/// Starts to fetch what will soon be read. A GPU has other warps to run meanwhile, and does
/// nothing.
VESPID_HOST_DEVICE inline void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
  asm volatile("");  // GCC deletes a loop that has no effect but to prefetch.
#endif
}

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Huge pages take far fewer faults to fill, and far fewer misses to read at random.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace vespid::detail
