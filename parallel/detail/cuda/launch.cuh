// Loops on the GPU. backend.hpp has the contract.
#pragma once

#include <cooperative_groups.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include <vespid/parallel/detail/cuda/runtime.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/detail/gpu_limits.hpp>
#include <vespid/parallel/detail/group.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

using this_backend = backend<device_kind::cuda>;

inline device this_device() {
  // Checking a GPU takes several calls to the driver, so it is done once.
  const int index = current_cuda_index();
  thread_local device checked = device::cuda(index);
  if (checked.index() != index) checked = device::cuda(index);
  return checked;
}

inline constexpr unsigned block_threads = 256;

/// Queues a kernel on the calling thread's stream.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t blocks, unsigned threads,
            const Arguments&... arguments) {
  if (blocks == 0) return;
  check_interruption();
  kernel<<<static_cast<unsigned>(blocks), threads, 0, cudaStreamPerThread>>>(arguments...);
  check_cuda(cudaGetLastError(), "launching a kernel");
}

/// Queues a kernel whose blocks all run at once, and so may use the grid's barrier.
template <class... Parameters>
void launch_cooperative(void (*kernel)(Parameters...), std::size_t blocks, unsigned threads,
                        std::type_identity_t<Parameters>... arguments) {
  check_interruption();
  void* addresses[] = {&arguments...};
  check_cuda(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel),
                                         static_cast<unsigned>(blocks), threads, addresses, 0,
                                         cudaStreamPerThread),
             "launching a resident kernel");
}

/// A number that threads share if they share a cache. On the GPU it is the block's.
__device__ inline std::size_t locality_index() { return blockIdx.x; }

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class Body>
__global__ void VESPID_BLOCK(block_threads, 0)
    for_each_kernel(std::size_t count, const __grid_constant__ Body body) {
  if (thread_index() < count) body(thread_index());
}

template <class Body>
void for_each(std::size_t count, const Body& body) {
  launch(for_each_kernel<Body>, divide_up(count, block_threads), block_threads, count, body);
}

template <class Body>
__global__ void VESPID_BLOCK(block_threads, 0)
    for_each_group_kernel(std::size_t count, const __grid_constant__ Body body) {
  const std::size_t index = thread_index() / group::size;
  if (index < count) body(group{}, index);
}

template <class Body>
void for_each_group(std::size_t count, const Body& body) {
  launch(for_each_group_kernel<Body>, divide_up(count, block_threads / group::size), block_threads,
         count, body);
}

/// How many blocks of `kernel` the current GPU runs at once.
template <auto Kernel>
std::size_t resident_blocks(unsigned threads) {
  thread_local int known_device = -1;
  thread_local int per_multiprocessor = 0;
  if (const int index = current_cuda_index(); index != known_device) {
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, Kernel,
                                                             static_cast<int>(threads), 0),
               "sizing a kernel");
    known_device = index;
  }
  return std::size_t(per_multiprocessor) * current_cuda_context().multiprocessors;
}

class grid {
 public:
  [[nodiscard]] __device__ group lanes() const { return {}; }
  [[nodiscard]] __device__ std::size_t groups() const {
    return std::size_t{gridDim.x} * (blockDim.x / group::size);
  }
  /// Neighbouring numbers go to different blocks, so that little work still spreads over the GPU.
  [[nodiscard]] __device__ std::size_t group_index() const {
    return std::size_t{threadIdx.x / group::size} * gridDim.x + blockIdx.x;
  }
  __device__ void sync() const { cooperative_groups::this_grid().sync(); }
};

// Few large blocks make the grid's barrier cheap.
inline constexpr unsigned resident_threads = 512;
inline constexpr unsigned resident_blocks_wanted = 2;  ///< Blocks on each multiprocessor.

inline std::size_t resident_groups() {
  return std::size_t(current_cuda_context().multiprocessors) * resident_blocks_wanted *
         (resident_threads / group::size);
}

template <class Local, class Body>
__global__ void VESPID_BLOCKS(resident_threads, sizeof(Local[resident_threads / group::size]),
                              resident_blocks_wanted)
    resident_kernel(const __grid_constant__ Body body) {
  __shared__ Local locals[resident_threads / group::size];
  body(grid{}, locals[threadIdx.x / group::size]);
}

template <class Local, class Body>
void run_resident(std::size_t most_groups, Body body) {
  constexpr auto kernel = resident_kernel<Local, Body>;
  const std::size_t blocks =
      std::clamp<std::size_t>(divide_up(most_groups, resident_threads / group::size), 1,
                              resident_blocks<kernel>(resident_threads));
  launch_cooperative(kernel, blocks, resident_threads, body);
}

template <class T, class Compute>
__global__ void VESPID_BLOCK(1, 0)
    evaluate_kernel(T* result, const __grid_constant__ Compute compute) {
  *result = compute();
}

template <class T, class Compute>
T evaluate(const Compute& compute) {
  static_assert(sizeof(T) <= cuda_context::pinned_result_bytes);
  T* const pinned_result = static_cast<T*>(current_cuda_context().pinned_result);
  launch(evaluate_kernel<T, Compute>, 1, 1, pinned_result, compute);
  cuda_runtime().finish();
  return *pinned_result;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
