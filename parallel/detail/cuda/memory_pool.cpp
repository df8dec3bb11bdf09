#include <vespid/parallel/detail/cuda/memory_pool.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include <vespid/parallel/detail/cpu/installed_memory.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>

namespace vespid::detail {
namespace {

// docs/devices.md states these three.
constexpr std::size_t cached_share_of_gpu = 4;
// A loop that makes and drops small graphs would otherwise go to the driver for each of them.
constexpr std::size_t cached_after_last_graph = std::size_t{256} << 20;
constexpr std::size_t freed_between_checks = std::size_t{64} << 20;

cudaError_t create_pool(cudaMemPool_t& pool, int gpu, std::size_t gpu_bytes) {
  cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                              .location = {.type = cudaMemLocationTypeDevice, .id = gpu}};
  if (const auto limit = address_limit(); limit && *limit / 4 < gpu_bytes) {
    // A pool reserves addresses for the greatest size that it may reach.
    properties.maxSize = (*limit / 4 / freed_between_checks + 1) * freed_between_checks;
  }
  return cudaMemPoolCreate(&pool, &properties);
}

}  // namespace

bool addresses_suffice_for_pool(int gpu) {
  std::size_t unused = 0;
  std::size_t gpu_bytes = 0;
  cudaMemPool_t pool = nullptr;
  if (cudaMemGetInfo(&unused, &gpu_bytes) != cudaSuccess ||
      create_pool(pool, gpu, gpu_bytes) != cudaSuccess) {
    cudaGetLastError();
    return false;
  }
  // Graphs and threads need addresses too.
  const std::size_t spare_bytes = address_limit().value_or(0) / 8;
  void* const spare = mmap(nullptr, spare_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (spare != MAP_FAILED) munmap(spare, spare_bytes);
  cudaMemPoolDestroy(pool);
  return spare != MAP_FAILED;
}

void* memory_pool::try_allocate(std::size_t bytes) {
  cudaMemPool_t pool = pool_;
  if (pool == nullptr) pool = open();
  is_draining_.store(false, std::memory_order_relaxed);
  void* memory = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool, cudaStreamPerThread);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check_cuda(status, "allocating memory");
  return memory;
}

void memory_pool::deallocate(void* memory, std::size_t bytes) noexcept {
  cudaFreeAsync(memory, cudaStreamPerThread);
  freed_since_check_.fetch_add(bytes, std::memory_order_relaxed);
}

void memory_pool::count_graphs(int change) noexcept {
  if (graphs_.fetch_add(change) + change > 0) return;
  is_draining_ = true;
  freed_since_check_ = freed_between_checks;
}

void memory_pool::trim_to(std::size_t kept_bytes) noexcept {
  if (!is_open() || bytes_that_are(cudaMemPoolAttrReservedMemCurrent) <= kept_bytes) return;
  // The pool gives back only the memory whose release the host has waited for.
  cudaStreamSynchronize(cudaStreamPerThread);
  const std::size_t wanted = bytes_that_are(cudaMemPoolAttrUsedMemCurrent) + kept_bytes;
  cudaMemPoolTrimTo(pool_, wanted);
  // A trim never goes below its target, so it may leave a large piece whole.
  if (bytes_that_are(cudaMemPoolAttrReservedMemCurrent) > wanted + freed_between_checks) {
    cudaMemPoolTrimTo(pool_, 0);
  }
}

void memory_pool::enforce_cap() noexcept {
  if (freed_since_check_.load(std::memory_order_relaxed) < freed_between_checks) return;
  freed_since_check_ = 0;
  if (is_open()) trim_to(is_draining_ ? cached_after_last_graph : cap_);
}

cudaMemPool_t memory_pool::open() {
  const std::scoped_lock lock(opening_);
  if (is_open()) return pool_;
  const std::size_t gpu_bytes = current_cuda_context().memory_bytes;
  cap_ = gpu_bytes / cached_share_of_gpu;
  cudaMemPool_t pool = nullptr;
  check_cuda(create_pool(pool, current_cuda_index(), gpu_bytes), "creating a memory pool");
  std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
             "configuring a memory pool");
  return pool_ = pool;
}

std::size_t memory_pool::bytes_that_are(cudaMemPoolAttr which) const noexcept {
  std::uint64_t bytes = 0;
  cudaMemPoolGetAttribute(pool_, which, &bytes);
  return bytes;
}

}  // namespace vespid::detail
