// The memory that MPI reads and writes.
//
// A graph's arrays are never handed to MPI. Most builds of MPI cannot reach a GPU's memory, and
// those that can share only what cudaMalloc gave, not memory from a pool or a mapped range.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <vespid/config.hpp>
#include <vespid/parallel/detail/runtime.hpp>

#if VESPID_WITH_CUDA
#include <vespid/parallel/detail/cuda/runtime.hpp>
#endif

namespace vespid::detail {

enum class buffer_memory : std::uint8_t { host, pinned, gpu };

/// The device that a buffer serves must be current.
class message_buffer {
 public:
  explicit message_buffer(buffer_memory kind) : kind_(kind) {}

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(memory_.get()); }
  [[nodiscard]] buffer_memory kind() const { return kind_; }

  /// The contents are lost if the buffer grows.
  void reserve(std::size_t bytes) {
    if (bytes <= size_) return;
    memory_.reset();
    size_ = 0;
    if (allocation_must_fail()) throw_out_of_memory(device::cpu(), bytes);
    memory_ = allocate(bytes);
    size_ = bytes;
  }

  /// The copy has finished once the device's work has.
  void start_copy(void* to, const void* from, std::size_t bytes) const {
#if VESPID_WITH_CUDA
    if (kind_ != buffer_memory::host && bytes > 0) {
      return check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread),
                        "copying a message");
    }
#endif
    cpu_runtime().copy(to, from, bytes);
  }

 private:
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const {
#if VESPID_WITH_CUDA
    if (kind_ == buffer_memory::pinned) return make_pinned_block(bytes);
    if (kind_ == buffer_memory::gpu) return make_gpu_block(bytes);
#endif
    return {operator new(bytes), [](void* plain) { operator delete(plain); }};
  }

  buffer_memory kind_;
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace vespid::detail
