// Vespid's own pool on one GPU. The device's default pool belongs to the application.
//
// Getting memory from the driver takes milliseconds, so freed memory stays in the pool. CUDA's own
// release threshold would not do as a cap: it counts the memory in use, and acts at every wait in
// the middle of a call. This pool is trimmed only between calls.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstddef>
#include <mutex>

namespace vespid::detail {

/// Tries whether a pool fits under `ulimit -v`, beside the current context on that GPU.
bool addresses_suffice_for_pool(int gpu);

/// The pool's GPU must be current in every call but is_open().
class memory_pool {
 public:
  /// Returns null if the GPU is full.
  void* try_allocate(std::size_t bytes);
  void deallocate(void* memory, std::size_t bytes) noexcept;

  [[nodiscard]] bool is_open() const noexcept { return pool_ != nullptr; }
  void count_graphs(int change) noexcept;

  /// Gives back all freed memory but `kept_bytes`.
  void trim_to(std::size_t kept_bytes) noexcept;
  /// Brings the freed memory under its cap. It calls the driver only once much has been freed.
  void enforce_cap() noexcept;

 private:
  cudaMemPool_t open();
  [[nodiscard]] std::size_t bytes_that_are(cudaMemPoolAttr which) const noexcept;

  std::mutex opening_;
  std::atomic<cudaMemPool_t> pool_ = nullptr;
  std::size_t cap_ = 0;
  std::atomic<std::size_t> freed_since_check_ = 0;
  std::atomic<int> graphs_ = 0;
  /// True from the end of the last graph until the next allocation. Results and an event graph's
  /// log may be freed after their graph, and must go back too.
  std::atomic<bool> is_draining_ = false;
};

}  // namespace vespid::detail
