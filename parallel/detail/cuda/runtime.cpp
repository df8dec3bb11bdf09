#include <vespid/parallel/detail/cuda/runtime.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

#include <atomic>
#include <limits>
#include <map>
#include <mutex>

#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

// Freed memory stays in a pool of our own, since getting it from the driver again takes
// milliseconds. The device's default pool belongs to the application.
cudaMemPool_t current_pool() {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const int index = current_cuda_index();
  const std::scoped_lock lock(mutex);
  cudaMemPool_t& pool = pools[index];
  if (pool == nullptr) {
    cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                                .location = {.type = cudaMemLocationTypeDevice, .id = index}};
    check_cuda(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
               "configuring a memory pool");
  }
  return pool;
}

class gpu_runtime final : public runtime {
 public:
  int select(int index) noexcept override {
    // A failure here shows again, and is reported, in the next checked call.
    int previous = index;
    cudaGetDevice(&previous);
    if (previous != index) cudaSetDevice(index);
    return previous;
  }

  void* try_allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const auto status =
        cudaMallocFromPoolAsync(&memory, bytes, current_pool(), cudaStreamPerThread);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    check_cuda(status, "allocating memory");
    return memory;
  }

  void deallocate(void* memory) noexcept override { cudaFreeAsync(memory, cudaStreamPerThread); }

  void release_cache() override {
    finish();
    check_cuda(cudaMemPoolTrimTo(current_pool(), 0), "releasing memory");
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copying");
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

struct owned_context : cuda_context {
  owned_context() = default;
  owned_context(const owned_context&) = delete;
  owned_context& operator=(const owned_context&) = delete;
  ~owned_context() {
    cudaFreeHost(pinned_result);
    cudaFree(partials);
  }
};

// Asking CUDA about a pointer starts the driver, which takes seconds. A process that has not
// loaded the driver holds no device memory, so there is no need to ask.
bool driver_is_loaded() {
  static std::atomic<bool> loaded = false;
  if (!loaded) loaded = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  return loaded;
}

}  // namespace

void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const auto message = fmt::format("CUDA failed while {}: {}", action, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw out_of_memory(message);
  throw device_error(message);
}

runtime& cuda_runtime() {
  // The runtime is never destroyed, since arrays with static lifetime still need it at exit.
  static runtime* const instance = new gpu_runtime;
  return *instance;
}

int current_cuda_index() {
  int index = 0;
  check_cuda(cudaGetDevice(&index), "finding the current device");
  return index;
}

const cuda_context& current_cuda_context() {
  thread_local std::map<int, owned_context> contexts;
  const int index = current_cuda_index();
  owned_context& context = contexts[index];
  if (context.pinned_result == nullptr) {
    check_cuda(cudaMallocHost(&context.pinned_result, cuda_context::pinned_result_bytes),
               "pinning memory");
  }
  if (context.partials == nullptr) {
    check_cuda(
        cudaDeviceGetAttribute(&context.multiprocessors, cudaDevAttrMultiProcessorCount, index),
        "reading the device's size");
    std::size_t unused = 0;
    check_cuda(cudaMemGetInfo(&unused, &context.memory_bytes), "reading the device's size");
    check_cuda(cudaMalloc(&context.partials, cuda_context::partials_bytes + sizeof(unsigned)),
               "allocating memory");
    context.finished_blocks =
        static_cast<unsigned*>(context.partials) + cuda_context::partials_bytes / sizeof(unsigned);
    cuda_runtime().fill_bytes(context.finished_blocks, 0, sizeof(unsigned));
  }
  return context;
}

std::string obstacle_to_cuda_device(int index) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    return driver_is_loaded() ? cudaGetErrorString(status) : "no NVIDIA driver is installed";
  }
  if (index < 0 || index >= count) {
    return fmt::format("this machine has {} GPU{}, numbered from 0", count, count == 1 ? "" : "s");
  }
  int major = 0;
  int minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, index);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, index);
  if (major * 10 + minor < 75) {
    return fmt::format("its compute capability is {}.{}, and Vespid needs 7.5", major, minor);
  }
  return {};
}

int cuda_device_holding(const void* memory) {
  if (!driver_is_loaded()) return -1;
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, memory) != cudaSuccess) {
    cudaGetLastError();
    return -1;
  }
  const bool on_gpu =
      attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
  return on_gpu ? attributes.device : -1;
}

}  // namespace vespid::detail
