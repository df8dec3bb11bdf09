#include <vespid/parallel/device.hpp>

#include <fmt/core.h>

#include <vespid/config.hpp>
#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {

#if VESPID_WITH_CUDA

device device::cuda(int index) {
  if (const std::string obstacle = detail::obstacle_to_cuda_device(index); !obstacle.empty()) {
    throw device_error(fmt::format("cannot use cuda:{}: {}", index, obstacle));
  }
  return {device_kind::cuda, index};
}

device device::cuda() { return cuda(detail::current_gpu()); }

device device::automatic() {
  if (detail::gpu_count() == 0) return cpu();
  const int index = detail::current_gpu();
  return detail::obstacle_to_cuda_device(index).empty() ? device(device_kind::cuda, index) : cpu();
}

std::string why_gpu_is_passed_over() {
  if (!detail::machine_has_gpu()) return {};
  const int index = detail::current_gpu();
  const std::string obstacle = detail::obstacle_to_cuda_device(index);
  if (obstacle.empty()) return {};
  return fmt::format("using the CPU, since cuda:{} cannot be used: {}", index, obstacle);
}

#else

device device::cuda(int index) {
  throw device_error(
      fmt::format("cannot use cuda:{}: this build of Vespid has no CUDA back end", index));
}

device device::cuda() { return cuda(0); }

device device::automatic() { return cpu(); }

std::string why_gpu_is_passed_over() { return {}; }

#endif

std::string device::name() const {
  return kind_ == device_kind::cpu ? "cpu" : fmt::format("cuda:{}", index_);
}

}  // namespace vespid
