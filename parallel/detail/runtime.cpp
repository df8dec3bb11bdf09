#include <vespid/parallel/detail/runtime.hpp>

#include <fmt/core.h>

#include <limits>

#include <vespid/config.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

thread_local std::int64_t allocations_before_failure = -1;
thread_local std::int64_t failures_left = 0;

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

void* allocate(device where, std::size_t count, std::size_t size) {
  if (count == 0) return nullptr;
  constexpr std::size_t most_bytes = std::numeric_limits<std::ptrdiff_t>::max();
  if (count > most_bytes / size) throw_out_of_memory(where, most_bytes);
  void* memory = allocation_must_fail() ? nullptr : device_scope(where)->try_allocate(count * size);
  if (memory == nullptr) throw_out_of_memory(where, count * size);
  return memory;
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
