#include <vespid/parallel/detail/cuda/gpus.hpp>

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <sstream>
#include <vector>

#include <vespid/parallel/detail/cpu/installed_memory.hpp>
#include <vespid/parallel/detail/cuda/driver.hpp>
#include <vespid/parallel/detail/cuda/memory_pool.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

constexpr const char* after_fork =
    "CUDA does not work in a forked child whose parent has used it; start the child by exec, as "
    "Python's 'spawn' and 'forkserver' methods do";

constexpr const char* few_addresses = "CUDA needs more addresses than `ulimit -v` allows";

// The fork_depth of the process that started the driver; -1 before that, and if there is no GPU.
std::atomic<std::int64_t> started_at_depth = -1;

struct gpu_census {
  gpu_census() {
    started_at_depth = fork_depth();
    status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess) {
      obstacles.resize(count);
      return;
    }
    cudaGetLastError();
    count = 0;
    started_at_depth = -1;
  }

  cudaError_t status = cudaSuccess;
  int count = 0;
  std::mutex mutex;
  std::vector<std::optional<std::string>> obstacles;  ///< Of the GPUs that have been examined.
};

gpu_census& census() {
  // It is never destroyed, since arrays with static lifetime still need it at exit.
  static auto* const instance = new gpu_census;
  return *instance;
}

std::string why_driver_fails(cudaError_t status) {
  if (!driver_is_loaded()) return "no NVIDIA driver is installed";
  if (status == cudaErrorInitializationError && fork_depth() > 0) return after_fork;
  if (status == cudaErrorMemoryAllocation && address_limit()) return few_addresses;
  return cudaGetErrorString(status);
}

int attribute_of(CUdevice gpu, CUdevice_attribute which) {
  int value = 0;
  check_driver(driver().device_attribute(&value, which, gpu), "describing a GPU");
  return value;
}

// Machine code serves its own compute capability, and the later ones of the same major version.
bool build_has_machine_code(int major, int minor) {
  std::istringstream targets(VESPID_GPU_ARCHITECTURES);
  for (std::string target; targets >> target;) {
    for (int code = major * 10; code <= (major * 10) + minor; ++code) {
      if (target == std::to_string(code) || target == fmt::format("{}-real", code)) return true;
    }
  }
  return false;
}

// A kernel loads only into a context. If the process has none on this GPU yet, it may never want
// one, so the trial gets a context of its own.
cudaError_t try_gpu(int index) {
  unsigned flags = 0;
  int is_open = 0;
  check_driver(driver().primary_context_state(driver_device(index), &flags, &is_open),
               "describing a GPU");
  CUcontext context = nullptr;
  check_driver(is_open != 0 ? driver().push_context(primary_context(index))
                            : driver().create_context(&context, 0, driver_device(index)),
               "opening a context");
  cudaFuncAttributes attributes{};
  cudaError_t status = cudaFuncGetAttributes(&attributes, probe_kernel());
  cudaGetLastError();
  if (status == cudaSuccess && address_limit() && !addresses_suffice_for_pool(index)) {
    status = cudaErrorMemoryAllocation;
  }
  is_open != 0 ? driver().pop_context(&context) : driver().destroy_context(context);
  return status;
}

// Throws for a failure that may pass, as when the GPU has no room for a context.
std::string examine_gpu(int index) {
  const CUdevice gpu = driver_device(index);
  const int major = attribute_of(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const int minor = attribute_of(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  if ((major * 10) + minor < 75) {
    return fmt::format("its compute capability is {}.{}, and Vespid needs 7.5", major, minor);
  }
  if (attribute_of(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED) {
    return "its compute mode prohibits all work";
  }
  for (const auto& [feature, name] :
       {std::pair(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, "virtual memory"),
        std::pair(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, "memory pools"),
        std::pair(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, "cooperative launches")}) {
    if (attribute_of(gpu, feature) == 0) return fmt::format("it does not support {}", name);
  }
  // A trial costs a context, so it is made only where there is a doubt.
  if (build_has_machine_code(major, minor) && std::getenv("CUDA_FORCE_PTX_JIT") == nullptr &&
      !address_limit()) {
    return {};
  }
  const cudaError_t status = try_gpu(index);
  if (status == cudaSuccess) return {};
  if (status == cudaErrorMemoryAllocation && address_limit()) return few_addresses;
  return fmt::format(
      "Vespid's kernels do not load ({}); update the NVIDIA driver, or build Vespid with machine "
      "code for sm_{}{}",
      cudaGetErrorString(status), major, minor);
}

}  // namespace

bool gpus_are_lost_to_fork() noexcept {
  const std::int64_t depth = started_at_depth.load(std::memory_order_relaxed);
  return depth >= 0 && depth != fork_depth();
}

int gpu_count() { return gpus_are_lost_to_fork() ? 0 : census().count; }

bool machine_has_gpu() {
  if (gpus_are_lost_to_fork()) return true;
  const cudaError_t status = census().status;
  return status != cudaErrorNoDevice && status != cudaErrorStubLibrary && driver_is_loaded();
}

int current_gpu() { return gpu_count() > 1 ? current_cuda_index() : 0; }

std::string obstacle_to_cuda_device(int index) {
  if (gpus_are_lost_to_fork()) return after_fork;
  gpu_census& all = census();
  if (all.status != cudaSuccess) return why_driver_fails(all.status);
  if (index < 0 || index >= all.count) {
    return fmt::format("this machine has {} GPU{}, numbered from 0", all.count,
                       all.count == 1 ? "" : "s");
  }
  const std::scoped_lock lock(all.mutex);
  std::optional<std::string>& known = all.obstacles[index];
  try {
    if (!known) known = examine_gpu(index);
    return *known;
  } catch (const error& failure) {
    return failure.what();
  }
}

}  // namespace vespid::detail
