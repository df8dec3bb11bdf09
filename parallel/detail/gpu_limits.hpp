// What a multiprocessor holds on each GPU that Vespid ships machine code for. Every kernel declares
// its blocks with one of the two macros at the end, so that a build for any one GPU checks them
// against all of these.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

struct multiprocessor {
  unsigned architecture;  ///< The compute capability, such as 86 for sm_86.
  unsigned threads;
  unsigned blocks;
  std::size_t shared_bytes;
  std::size_t reserved_bytes;  ///< The shared memory that CUDA keeps for itself in each block.

  /// How many such blocks run at once, unless they are short of registers.
  [[nodiscard]] constexpr unsigned blocks_that_fit(unsigned block_threads,
                                                   std::size_t block_bytes) const {
    const unsigned most = std::min(blocks, threads / round_up(block_threads, 32U));
    const std::size_t unit = architecture < 80 ? 256 : 128;
    const std::size_t taken = round_up(block_bytes + reserved_bytes, unit);
    return taken * most <= shared_bytes ? most : static_cast<unsigned>(shared_bytes / taken);
  }
};

// cmake/architectures.cmake lists the same ones.
inline constexpr auto shipped_gpus = std::to_array<multiprocessor>({
    {75, 1024, 16, 64 << 10, 0},
    {80, 2048, 32, 164 << 10, 1 << 10},
    {86, 1536, 16, 100 << 10, 1 << 10},
    {89, 1536, 24, 100 << 10, 1 << 10},
    {90, 2048, 32, 228 << 10, 1 << 10},
    {100, 2048, 32, 228 << 10, 1 << 10},
    {120, 1536, 24, 100 << 10, 1 << 10},
});

inline constexpr unsigned most_block_threads = 1024;
/// A block gets more only by an opt-in, whose limit differs from GPU to GPU. No kernel opts in.
inline constexpr std::size_t most_block_shared_bytes = 48 << 10;

constexpr bool runs_on_every_gpu(unsigned threads, std::size_t shared_bytes) {
  bool runs = threads <= most_block_threads && shared_bytes <= most_block_shared_bytes;
  for (const multiprocessor& gpu : shipped_gpus) {
    runs = runs && gpu.blocks_that_fit(threads, shared_bytes) > 0;
  }
  return runs;
}

/// An architecture that is not in the table is taken to be as small as the first, and smallest.
constexpr multiprocessor multiprocessor_of(unsigned architecture) {
  for (const multiprocessor& gpu : shipped_gpus) {
    if (gpu.architecture == architecture) return gpu;
  }
  return shipped_gpus.front();
}

#ifdef __CUDA_ARCH__
inline constexpr unsigned compiled_architecture = __CUDA_ARCH__ / 10;
#else
inline constexpr unsigned compiled_architecture = 0;
#endif

template <unsigned Threads, std::size_t SharedBytes, unsigned BlocksWanted = 1>
struct launch_bounds {
  static_assert(runs_on_every_gpu(Threads, SharedBytes),
                "this kernel's block has more threads or shared memory than every GPU can give");

  static constexpr unsigned threads = Threads;
  // ptxas limits a thread's registers to make room for this many blocks, which is a loss if they
  // cannot run together anyway.
  static constexpr unsigned blocks = std::min(
      BlocksWanted, multiprocessor_of(compiled_architecture).blocks_that_fit(Threads, SharedBytes));
};

}  // namespace vespid::detail

/// A kernel's blocks have at most (threads, bytes of shared memory).
#define VESPID_BLOCK(...) __launch_bounds__(::vespid::detail::launch_bounds<__VA_ARGS__>::threads)

/// As VESPID_BLOCK, with (threads, bytes of shared memory, blocks wanted on a multiprocessor).
#define VESPID_BLOCKS(...)                                                 \
  __launch_bounds__(::vespid::detail::launch_bounds<__VA_ARGS__>::threads, \
                    ::vespid::detail::launch_bounds<__VA_ARGS__>::blocks)
