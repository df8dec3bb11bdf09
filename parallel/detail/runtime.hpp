// What host code asks of a device: memory, copies and waiting.
//
// All of the library's GPU work goes on the calling thread's own stream, and every public call
// waits for that stream before it returns. So no stream is passed around inside the library.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/allocator.hpp>
#include <vespid/parallel/device.hpp>

namespace vespid::detail {

/// A runtime acts on the current device of its kind, which device_scope chooses.
class runtime {
 public:
  virtual ~runtime() = default;

  /// What leave() needs in order to undo an enter().
  struct earlier_device {
    int in_scope = -1;
    bool was_another = false;
  };

  /// Makes device `index` current. It can throw only if that is the device's first use.
  virtual earlier_device enter(int index) = 0;
  virtual void leave(earlier_device earlier) noexcept = 0;
  /// The stream that the calling thread's work goes on.
  [[nodiscard]] virtual stream own_stream() const noexcept = 0;
  /// Returns null if the device is full.
  virtual void* try_allocate(std::size_t bytes) = 0;
  virtual void deallocate(void* memory, std::size_t bytes) noexcept = 0;
  /// Gives freed memory that is kept for reuse back to the system.
  virtual void release_cache() = 0;
  /// Counts the device's live graphs, since the cache goes with the last of them.
  virtual void count_graphs(int change) noexcept = 0;
  /// Each array is in host memory or on this device. The copy has finished when the call returns.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill_bytes(void* memory, std::uint8_t value, std::size_t bytes) = 0;
  virtual void wait_for(stream work) = 0;
  /// Waits for all that this thread has started on the device.
  virtual void finish() = 0;
};

runtime& cpu_runtime();
runtime& cuda_runtime();
runtime& runtime_of(device where);

/// The device that `memory` is on.
device device_holding(const void* memory);

/// Copies to memory of `where` from memory of any device. The copy has finished on return.
void copy_to(device where, void* to, const void* from, std::size_t bytes);

/// Makes a device current until the end of the scope.
class device_scope {
 public:
  explicit device_scope(device where)
      : runtime_(&runtime_of(where)), earlier_(runtime_->enter(where.index())) {}
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() { runtime_->leave(earlier_); }

  runtime* operator->() const noexcept { return runtime_; }

 private:
  runtime* runtime_;
  runtime::earlier_device earlier_;
};

/// Counts as one graph on a device for as long as it lives.
class live_graph {
 public:
  explicit live_graph(device where) : where_(where) { device_scope(where_)->count_graphs(1); }
  live_graph(const live_graph&) = delete;
  live_graph& operator=(const live_graph&) = delete;
  ~live_graph() { device_scope(where_)->count_graphs(-1); }

 private:
  device where_;
};

struct allocation {
  void* memory = nullptr;
  allocator* source = nullptr;  ///< Null if the memory is the runtime's own.
};

/// Room for `count` objects of `size` bytes. Throws out_of_memory.
allocation allocate(device where, std::size_t count, std::size_t size);
void deallocate(device where, allocation taken, std::size_t bytes) noexcept;

/// For a device that was found full: empties Vespid's cache, and that of the user's allocator.
void reclaim_memory(device where);

/// For tests: the calling thread's next `successes` allocations succeed and `failures` after them
/// fail. A negative `successes` turns the failures off.
void fail_allocations_after(std::int64_t successes, std::int64_t failures = INT64_MAX);
/// Every place that takes memory from a device first asks whether a test wants the allocation to
/// fail.
bool allocation_must_fail();

[[noreturn]] void throw_out_of_memory(device where, std::size_t bytes);

}  // namespace vespid::detail
