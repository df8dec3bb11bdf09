// The parts of the CUDA runtime that kernels' launchers share.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>

#include <vespid/parallel/device.hpp>

struct CUctx_st;

namespace vespid::detail {

/// Throws device_error, naming `action`, unless `status` is success.
void check_cuda(cudaError_t status, const char* action);

/// What one host thread keeps for one GPU, so that small calls allocate nothing.
struct cuda_context {
  static constexpr std::size_t pinned_result_bytes = 512;
  static constexpr std::size_t partials_bytes = std::size_t{64} << 10;

  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  void* pinned_result = nullptr;  ///< Pinned host memory that kernels write small results to.
  void* partials = nullptr;  ///< Device memory for each block's share of a scan or a reduction.
  unsigned* finished_blocks = nullptr;  ///< A counter on the device, which is 0 between kernels.
};

const cuda_context& current_cuda_context();
int current_cuda_index();

/// The context that the CUDA runtime, and so every library, uses on GPU `index`. The call opens it.
CUctx_st* primary_context(int index);

/// Frees with the block's own GPU current, since CUDA would open a context on whichever GPU is.
struct free_cuda_block {
  int gpu = 0;
  bool is_pinned = false;

  void operator()(void* memory) const noexcept;
};

/// Memory straight from the driver, outside the pool.
using cuda_block = std::unique_ptr<void, free_cuda_block>;
/// Host memory that every GPU can reach.
cuda_block make_pinned_block(std::size_t bytes);
cuda_block make_gpu_block(std::size_t bytes);

/// The GPU that `memory` is on, or -1 for host memory.
int cuda_device_holding(const void* memory);
void copy_between_gpus(device to_gpu, void* to, device from_gpu, const void* from,
                       std::size_t bytes);
/// Waits for a stream of any GPU.
void wait_for_cuda_stream(stream work);
/// Empties the pool of every GPU that has one.
void release_cuda_caches();

}  // namespace vespid::detail
