#include <vespid/parallel/detail/runtime.hpp>

#include <fmt/core.h>

#include <atomic>
#include <limits>
#include <new>

#include <vespid/config.hpp>
#include <vespid/parallel/error.hpp>

#if VESPID_WITH_CUDA
#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>
#endif

namespace vespid::detail {
namespace {

thread_local std::int64_t allocations_before_failure = -1;
thread_local std::int64_t failures_left = 0;

std::atomic<allocator*> users_allocator = nullptr;

}  // namespace

runtime& runtime_of([[maybe_unused]] device where) {
#if VESPID_WITH_CUDA
  if (where.kind() == device_kind::cuda) return cuda_runtime();
#endif
  return cpu_runtime();
}

device device_holding([[maybe_unused]] const void* memory) {
#if VESPID_WITH_CUDA
  if (const int index = cuda_device_holding(memory); index >= 0) return device::cuda(index);
#endif
  return device::cpu();
}

void copy_to(device where, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (where.kind() == device_kind::cpu) {
    return device_scope(device_holding(from))->copy(to, from, bytes);
  }
#if VESPID_WITH_CUDA
  if (const device holder = gpu_count() > 1 ? device_holding(from) : where;
      holder != where && holder.kind() == device_kind::cuda) {
    return copy_between_gpus(where, to, holder, from, bytes);
  }
#endif
  device_scope(where)->copy(to, from, bytes);
}

allocation allocate(device where, std::size_t count, std::size_t size) {
  if (count == 0) return {};
  constexpr std::size_t most_bytes = std::numeric_limits<std::ptrdiff_t>::max();
  if (count > most_bytes / size) throw_out_of_memory(where, most_bytes);
  const std::size_t bytes = count * size;
  if (allocation_must_fail()) throw_out_of_memory(where, bytes);

  const device_scope scope(where);
  if (allocator* const source = users_allocator) {
    try {
      void* const memory = source->allocate(where, bytes, scope->own_stream());
      if (memory != nullptr) return {memory, source};
    } catch (const std::bad_alloc&) {
      throw_out_of_memory(where, bytes);  // Callers that can make do with less catch only this.
    }
  }
  void* memory = scope->try_allocate(bytes);
  if (memory == nullptr && users_allocator != nullptr) {
    reclaim_memory(where);
    memory = scope->try_allocate(bytes);
  }
  if (memory == nullptr) throw_out_of_memory(where, bytes);
  return {memory};
}

void deallocate(device where, allocation taken, std::size_t bytes) noexcept {
  const device_scope scope(where);
  if (taken.source == nullptr) return scope->deallocate(taken.memory, bytes);
  taken.source->deallocate(where, taken.memory, bytes, scope->own_stream());
}

void reclaim_memory(device where) {
  const device_scope scope(where);
  scope->release_cache();
  if (allocator* const source = users_allocator) source->release_cache(where);
}

void fail_allocations_after(std::int64_t successes, std::int64_t failures) {
  allocations_before_failure = successes;
  failures_left = failures;
}

bool allocation_must_fail() {
  if (allocations_before_failure <= 0)
    return allocations_before_failure == 0 && failures_left-- > 0;
  --allocations_before_failure;
  return false;
}

void throw_out_of_memory(device where, std::size_t bytes) {
  throw out_of_memory(fmt::format("{} has no room for {} more bytes", where.name(), bytes));
}

}  // namespace vespid::detail

namespace vespid {

void set_allocator(allocator* source) noexcept { detail::users_allocator = source; }

void release_cached_memory() {
#if VESPID_WITH_CUDA
  detail::release_cuda_caches();
#endif
}

}  // namespace vespid
