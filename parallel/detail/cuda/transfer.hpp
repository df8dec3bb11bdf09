// Copies to, from and within the current GPU.
#pragma once

#include <cstddef>

namespace vespid::detail {

/// Each array is in host memory or on the current GPU. The copy is in order with the calling
/// thread's stream, and both arrays must live until that stream has finished.
void start_transfer(void* to, const void* from, std::size_t bytes);

}  // namespace vespid::detail
