// Prefetching, a hint that changes nothing but speed.
#pragma once

#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {

/// Starts to fetch what will soon be read; on a GPU, into the L2 cache.
VESPID_HOST_DEVICE inline void prefetch(const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  __builtin_prefetch(address);
  asm volatile("");  // GCC deletes a loop that has no effect but to prefetch.
#endif
}

}  // namespace vespid::detail
