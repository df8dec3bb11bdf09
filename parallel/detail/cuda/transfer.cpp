// CUDA passes pageable memory through a pinned buffer with one thread, which is slower than the
// bus. Here several threads fill or empty one pinned piece while another crosses the bus.
#include <vespid/parallel/detail/cuda/transfer.hpp>

#include <algorithm>
#include <cstring>

#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>
#include <vespid/parallel/detail/runtime.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t least_piecewise_transfer = std::size_t{1} << 20;
// Pieces are short because nothing overlaps an array's first and last one.
constexpr std::size_t piece_bytes = std::size_t{2} << 20;
// Stretches are short because a piece waits for its slowest thread.
constexpr std::size_t stretch_bytes = std::size_t{32} << 10;
constexpr std::size_t least_bytes_for_a_thread = std::size_t{256} << 10;
constexpr std::size_t most_transfer_threads = 16;

bool is_pageable(const void* memory) {
  cudaPointerAttributes found{};
  check_cuda(cudaPointerGetAttributes(&found, memory), "finding where an array is");
  return found.type == cudaMemoryTypeUnregistered;
}

void start_direct_copy(void* to, const void* from, std::size_t bytes) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copying");
}

/// A copy in pieces, each of which is named by its first byte. The pieces take turns in two pinned
/// buffers that the calling thread keeps. Both buffers are idle between copies, because the next
/// may be on another GPU, whose stream would not wait for this one.
struct piecewise_copy {
  void upload() const {
    for (std::size_t first = 0; first < bytes; first += piece_bytes) {
      copy_on_threads(buffer(first), from + first, length(first));
      // The other buffer is filled next, so its piece must have left.
      cuda_runtime().finish();
      start_direct_copy(to + first, buffer(first), length(first));
    }
    cuda_runtime().finish();
  }

  void download() const {
    start_direct_copy(buffer(0), from, length(0));
    for (std::size_t first = 0; first < bytes; first += piece_bytes) {
      cuda_runtime().finish();
      if (const std::size_t next = first + piece_bytes; next < bytes) {
        start_direct_copy(buffer(next), from + next, length(next));
      }
      copy_on_threads(to + first, buffer(first), length(first));
    }
  }

  static std::byte* buffer(std::size_t first) {
    thread_local const cuda_block both = make_pinned_block(2 * piece_bytes);
    return static_cast<std::byte*>(both.get()) + (first % (2 * piece_bytes));
  }

  [[nodiscard]] std::size_t length(std::size_t first) const {
    return std::min(piece_bytes, bytes - first);
  }

  void copy_on_threads(std::byte* target, const std::byte* source, std::size_t count) const {
    const auto copy = [=](std::size_t begin, std::size_t end) {
      std::memcpy(target + begin, source + begin, end - begin);
    };
    share_stretches(count, stretch_bytes, copy,
                    std::min(most_transfer_threads, bytes / least_bytes_for_a_thread));
  }

  std::byte* to;
  const std::byte* from;
  std::size_t bytes;
};

}  // namespace

void start_transfer(void* to, const void* from, std::size_t bytes) {
  if (bytes >= least_piecewise_transfer) {
    const piecewise_copy copy{static_cast<std::byte*>(to), static_cast<const std::byte*>(from),
                              bytes};
    if (is_pageable(from)) return copy.upload();
    if (is_pageable(to)) return copy.download();
  }
  start_direct_copy(to, from, bytes);
}

}  // namespace vespid::detail
