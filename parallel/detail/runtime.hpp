// What host code asks of a device: memory, copies and waiting.
//
// All of the library's GPU work goes on the calling thread's own stream, and every public call
// waits for that stream before it returns. So no stream is passed around inside the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <vespid/parallel/device.hpp>

namespace vespid::detail {

/// A runtime acts on the current device of its kind, which device_scope chooses.
class runtime {
 public:
  virtual ~runtime() = default;

  /// Makes device `index` current, and returns the index that was current before.
  virtual int select(int index) noexcept = 0;
  /// Returns null if the device is full.
  virtual void* try_allocate(std::size_t bytes) = 0;
  virtual void deallocate(void* memory) noexcept = 0;
  /// Gives freed memory that is kept for reuse back to the system.
  virtual void release_cache() = 0;
  /// Either array may be in host memory. The copy has finished when the call returns.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill_bytes(void* memory, std::uint8_t value, std::size_t bytes) = 0;
  virtual void wait_for(stream work) = 0;
  /// Waits for all that this thread has started on the device.
  virtual void finish() = 0;
};

runtime& cpu_runtime();
runtime& cuda_runtime();
runtime& runtime_of(device where);

/// Why GPU `index` cannot be used; empty if it can.
std::string obstacle_to_cuda_device(int index);
/// The GPU that `memory` is on, or -1 for host memory.
int cuda_device_holding(const void* memory);

/// The device that `memory` is on.
device device_holding(const void* memory);

/// Makes a device current until the end of the scope.
class device_scope {
 public:
  explicit device_scope(device where) noexcept
      : runtime_(&runtime_of(where)), previous_(runtime_->select(where.index())) {}
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() { runtime_->select(previous_); }

  runtime* operator->() const noexcept { return runtime_; }

 private:
  runtime* runtime_;
  int previous_;
};

/// Room for `count` objects of `size` bytes. Throws out_of_memory.
void* allocate(device where, std::size_t count, std::size_t size);

/// For tests: the calling thread's next `successes` allocations succeed and `failures` after them
/// fail. A negative `successes` turns the failures off.
void fail_allocations_after(std::int64_t successes, std::int64_t failures = INT64_MAX);
/// Every place that takes memory from a device first asks whether a test wants the allocation to
/// fail.
bool allocation_must_fail();

[[noreturn]] void throw_out_of_memory(device where, std::size_t bytes);

}  // namespace vespid::detail
