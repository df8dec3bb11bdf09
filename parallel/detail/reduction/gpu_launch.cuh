// Runs a reduction's groups on the GPU. Each group is a block of one warp, with its own shared
// memory.
#pragma once

#include <cstddef>
#include <memory>
#include <tuple>

#include <vespid/parallel/detail/gpu_limits.hpp>
#include <vespid/parallel/detail/reduction/worker.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

// Without this launch bound, the compiler saves a few registers by finding addresses again for
// every tile.
inline constexpr unsigned reduction_blocks_wanted = 28;

// A launch brings the shared memory that its plan needs, which is mostly far below the limit.
static_assert(runs_on_every_gpu(group::size, most_reduction_bytes));

template <class Job, bool AllShared>
__global__ void VESPID_BLOCKS(group::size, 0, reduction_blocks_wanted)
    reduction_kernel(const __grid_constant__ Job job) {
  extern __shared__ chunk shared_memory[];
  reduction_worker<Job, AllShared>(job, group{}, blockIdx.x,
                                   reinterpret_cast<std::byte*>(shared_memory))
      .run();
}

template <class Job>
auto kernel_for(const Job& job) {
  return job.plan.is_all_shared() ? reduction_kernel<Job, true> : reduction_kernel<Job, false>;
}

/// As many groups as run at once, with an equal number on each of a multiprocessor's four
/// schedulers.
template <class Job>
std::size_t most_groups(const Job& job) {
  // An iteration asks for the same occupancy again and again, and the driver takes microseconds to
  // answer.
  thread_local std::tuple<int, bool, std::uint32_t> known{-1, false, 0};
  thread_local int per_multiprocessor = 0;
  const std::tuple asked{current_cuda_index(), job.plan.is_all_shared(), job.plan.shared_bytes};
  if (asked != known) {
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel_for(job),
                                                             group::size, job.plan.shared_bytes),
               "sizing a reduction");
    known = asked;
  }
  if (per_multiprocessor > 4) per_multiprocessor -= per_multiprocessor % 4;
  return std::size_t(per_multiprocessor) * current_cuda_context().multiprocessors;
}

/// The budget for the copies ignores how much memory is free now, since the number of copies, and
/// so the rounding, must not vary between runs.
inline std::size_t bytes_for_copies() { return current_cuda_context().memory_bytes / 32; }

/// Host memory that a kernel can write a small result to, which spares a transfer. Null if `bytes`
/// is too large.
inline std::byte* pinned_buffer_for(std::size_t bytes) {
  constexpr std::size_t room = 16 << 10;
  if (bytes > room) return nullptr;
  thread_local const cuda_block pinned_buffer = make_pinned_block(room);
  return static_cast<std::byte*>(pinned_buffer.get());
}

template <class Job>
void run_groups(const Job& job) {
  check_interruption();
  kernel_for(job)<<<job.groups, group::size, job.plan.shared_bytes, cudaStreamPerThread>>>(job);
  check_cuda(cudaGetLastError(), "launching a reduction");
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
