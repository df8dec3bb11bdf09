#include <vespid/parallel/detail/cuda/runtime.hpp>

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <vespid/parallel/detail/cuda/driver.hpp>
#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/detail/cuda/memory_pool.hpp>
#include <vespid/parallel/detail/cuda/transfer.hpp>
#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

struct gpu_state {
  std::atomic<CUcontext> context = nullptr;
  memory_pool pool;
};

gpu_state& state_of(int index) {
  // It is never destroyed, since arrays with static lifetime still need it at exit.
  static auto* const states = new std::vector<gpu_state>(gpu_count());
  return (*states)[index];
}

// The GPU of the calling thread's innermost device_scope, or -1.
constinit thread_local int gpu_in_scope = -1;

memory_pool& pool_in_scope() {
  return state_of(gpu_in_scope >= 0 ? gpu_in_scope : current_cuda_index()).pool;
}

class gpu_runtime final : public runtime {
 public:
  // Going back by cudaSetDevice would open a context on the GPU that was current before, which is
  // GPU 0 on a thread that never chose one. The driver's stack of contexts can go back to none.
  earlier_device enter(int index) override {
    // A failure here shows again, and is reported, in the next checked call.
    int current = index;
    cudaGetDevice(&current);
    if (current != index) {
      check_driver(driver().push_context(primary_context(index)), "choosing a GPU");
    }
    return {.in_scope = std::exchange(gpu_in_scope, index), .was_another = current != index};
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): enter() has found the driver already.
  void leave(earlier_device earlier) noexcept override {
    if (earlier.in_scope != gpu_in_scope) state_of(gpu_in_scope).pool.enforce_cap();
    gpu_in_scope = earlier.in_scope;
    if (CUcontext left = nullptr; earlier.was_another) driver().pop_context(&left);
  }

  [[nodiscard]] stream own_stream() const noexcept override { return cudaStreamPerThread; }

  void* try_allocate(std::size_t bytes) override { return pool_in_scope().try_allocate(bytes); }

  void deallocate(void* memory, std::size_t bytes) noexcept override {
    state_of(gpu_in_scope).pool.deallocate(memory, bytes);
  }

  void release_cache() override { pool_in_scope().trim_to(0); }

  void count_graphs(int change) noexcept override {
    state_of(gpu_in_scope).pool.count_graphs(change);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    start_transfer(to, from, bytes);
    finish();
  }

  void fill_bytes(void* memory, std::uint8_t value, std::size_t bytes) override {
    if (bytes == 0) return;
    check_cuda(cudaMemsetAsync(memory, value, bytes, cudaStreamPerThread), "filling memory");
  }

  void wait_for(stream work) override {
    // The thread's stream already follows the default one.
    if (work != nullptr) check_cuda(cudaStreamSynchronize(work), "waiting for the caller's stream");
  }

  void finish() override {
    check_cuda(cudaStreamSynchronize(cudaStreamPerThread), "running a kernel");
  }
};

/// Stands in for the GPUs in a forked child, which may drop what it has inherited but not use it.
class lost_runtime final : public runtime {
 public:
  earlier_device enter(int /*index*/) override { return {}; }
  void leave(earlier_device /*earlier*/) noexcept override {}
  [[nodiscard]] stream own_stream() const noexcept override { return nullptr; }
  void* try_allocate(std::size_t /*bytes*/) override { refuse(); }
  void deallocate(void* /*memory*/, std::size_t /*bytes*/) noexcept override {}
  void release_cache() override {}
  void count_graphs(int /*change*/) noexcept override {}
  void copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) override { refuse(); }
  void fill_bytes(void* /*memory*/, std::uint8_t /*value*/, std::size_t /*bytes*/) override {
    refuse();
  }
  void wait_for(stream /*work*/) override { refuse(); }
  void finish() override { refuse(); }

 private:
  [[noreturn]] static void refuse() { throw device_error(obstacle_to_cuda_device(0)); }
};

struct owned_context : cuda_context {
  cuda_block pinned;
  cuda_block on_gpu;
};

}  // namespace

void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const auto message = fmt::format("CUDA failed while {}: {}", action, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw out_of_memory(message);
  throw device_error(message);
}

runtime& cuda_runtime() {
  // The runtimes are never destroyed, since arrays with static lifetime still need them at exit.
  if (gpus_are_lost_to_fork()) {
    static runtime* const lost = new lost_runtime;
    return *lost;
  }
  static runtime* const instance = new gpu_runtime;
  return *instance;
}

int current_cuda_index() {
  int index = 0;
  check_cuda(cudaGetDevice(&index), "finding the current device");
  return index;
}

CUctx_st* primary_context(int index) {
  std::atomic<CUcontext>& known = state_of(index).context;
  if (known == nullptr) {
    CUcontext context = nullptr;
    check_driver(driver().retain_primary_context(&context, driver_device(index)),
                 "opening a context");
    known = context;
  }
  return known;
}

void free_cuda_block::operator()(void* memory) const noexcept try {
  if (gpus_are_lost_to_fork()) return;
  const device_scope scope(device::cuda(gpu));
  is_pinned ? cudaFreeHost(memory) : cudaFree(memory);
} catch (const error&) {
  return;  // The driver has shut down, and its memory is gone.
}

cuda_block make_pinned_block(std::size_t bytes) {
  const int gpu = current_cuda_index();
  void* memory = nullptr;
  check_cuda(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), "pinning memory");
  return {memory, {.gpu = gpu, .is_pinned = true}};
}

cuda_block make_gpu_block(std::size_t bytes) {
  const int gpu = current_cuda_index();
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, bytes), "allocating memory");
  return {memory, {.gpu = gpu, .is_pinned = false}};
}

const cuda_context& current_cuda_context() {
  thread_local std::map<int, owned_context> contexts;
  const int index = current_cuda_index();
  owned_context& context = contexts[index];
  if (context.partials == nullptr) {
    check_cuda(
        cudaDeviceGetAttribute(&context.multiprocessors, cudaDevAttrMultiProcessorCount, index),
        "reading the device's size");
    std::size_t unused = 0;
    check_cuda(cudaMemGetInfo(&unused, &context.memory_bytes), "reading the device's size");
    context.pinned = make_pinned_block(cuda_context::pinned_result_bytes);
    context.on_gpu = make_gpu_block(cuda_context::partials_bytes + sizeof(unsigned));
    context.pinned_result = context.pinned.get();
    context.finished_blocks = reinterpret_cast<unsigned*>(
        static_cast<std::byte*>(context.on_gpu.get()) + cuda_context::partials_bytes);
    cuda_runtime().fill_bytes(context.finished_blocks, 0, sizeof(unsigned));
    context.partials = context.on_gpu.get();
  }
  return context;
}

int cuda_device_holding(const void* memory) {
  if (gpus_are_lost_to_fork() || !driver_is_loaded()) return -1;
  unsigned type = 0;
  unsigned is_managed = 0;
  int index = -1;
  std::array questions{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> answers{&type, &is_managed, &index};
  // The call fails if nobody has started the driver, and then all memory is the host's.
  const CUresult status = driver().pointer_attributes(
      questions.size(), questions.data(), answers.data(), reinterpret_cast<CUdeviceptr>(memory));
  return status == CUDA_SUCCESS && (type == CU_MEMORYTYPE_DEVICE || is_managed != 0) ? index : -1;
}

// Memory from a pool or a mapped range is closed to other GPUs, even to peers, until its owner
// opens it. A plain copy between GPUs needs that access, and a peer copy does not.
void copy_between_gpus(device to_gpu, void* to, device from_gpu, const void* from,
                       std::size_t bytes) {
  device_scope(from_gpu)->wait_for(cudaStreamLegacy);
  const device_scope scope(to_gpu);
  check_cuda(
      cudaMemcpyPeerAsync(to, to_gpu.index(), from, from_gpu.index(), bytes, cudaStreamPerThread),
      "copying between GPUs");
  scope->finish();
}

// A stream that the caller made knows its own context. Only the handles of the default streams
// need the current one, which the runtime then opens.
void wait_for_cuda_stream(stream work) {
  if (work == cudaStreamLegacy || work == cudaStreamPerThread || gpus_are_lost_to_fork()) {
    return device_scope(device::cuda())->wait_for(work);
  }
  check_driver(driver().wait_for_stream(work), "waiting for the caller's stream");
}

void release_cuda_caches() {
  if (gpus_are_lost_to_fork() || !driver_is_loaded()) return;
  for (int index = 0; index < gpu_count(); ++index) {
    if (state_of(index).pool.is_open()) device_scope(device::cuda(index))->release_cache();
  }
}

}  // namespace vespid::detail
