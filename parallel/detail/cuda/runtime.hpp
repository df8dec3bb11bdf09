// The parts of the CUDA runtime that kernels' launchers share.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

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

}  // namespace vespid::detail
