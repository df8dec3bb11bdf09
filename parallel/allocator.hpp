// Sharing a device's memory with other libraries. docs/devices.md has the rules.
#pragma once

#include <cstddef>

#include <vespid/parallel/device.hpp>

namespace vespid {

/// Supplies scratch space and results. A graph's lists never come from it, since they grow in
/// place. Any thread may call it, and several may at once.
class allocator {
 public:
  virtual ~allocator() = default;

  /// Returns memory that is aligned to 256 bytes and that work on `order` may use, or null to leave
  /// this array to Vespid. Throws out_of_memory or std::bad_alloc if there is no room. A GPU is the
  /// current device during the call. For the CPU, `order` is null.
  virtual void* allocate(device where, std::size_t bytes, stream order) = 0;
  /// Work that is queued on `order` may still use the memory.
  virtual void deallocate(device where, void* memory, std::size_t bytes, stream order) noexcept = 0;
  /// Vespid has found the device full. An allocator that caches freed memory should give it back.
  virtual void release_cache(device /*where*/) noexcept {}
};

/// From now on every thread takes its arrays from `source`, or from Vespid's own memory if that is
/// null. An array returns to the allocator that gave it, which must outlive the array.
void set_allocator(allocator* source) noexcept;

/// Gives the freed memory that Vespid has cached, on every GPU, back to the driver.
void release_cached_memory();

}  // namespace vespid
