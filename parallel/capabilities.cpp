#include <vespid/parallel/capabilities.hpp>

#include <fmt/core.h>

#include <vespid/config.hpp>
#include <vespid/parallel/device.hpp>

#if VESPID_WITH_CUDA
#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/detail/cuda/runtime.hpp>
#endif

namespace vespid {

capabilities find_capabilities() {
  capabilities found{.cpu_threads = cpu_threads()};
#if VESPID_WITH_CUDA
  found.cuda_version = fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  found.gpu_architectures = VESPID_GPU_ARCHITECTURES;
  const int count = detail::gpu_count();
  if (count == 0) {
    found.why_no_gpu = detail::obstacle_to_cuda_device(0);
    return found;
  }
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    detail::check_cuda(cudaGetDeviceProperties(&properties, index), "describing a GPU");
    found.gpus.push_back({.index = index,
                          .name = properties.name,
                          .architecture = properties.major * 10 + properties.minor,
                          .memory = properties.totalGlobalMem,
                          .obstacle = detail::obstacle_to_cuda_device(index)});
  }
#else
  found.why_no_gpu = "this build of Vespid has no CUDA back end";
#endif
  return found;
}

}  // namespace vespid
