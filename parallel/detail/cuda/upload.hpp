// Copies from host memory to the current GPU, faster than CUDA copies memory that is not pinned.
#pragma once

#include <cstddef>
#include <span>

namespace vespid::detail {

/// The copy is in order with the calling thread's stream. Both arrays must live until that stream
/// has finished.
void start_upload(std::byte* to, std::span<const std::byte> from);

}  // namespace vespid::detail
