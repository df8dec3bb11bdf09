#include <vespid/parallel/detail/cuda/driver.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

#include <atomic>

#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

// Null until the CUDA runtime, ours or another library's, has loaded the driver.
void* driver_library() {
  static std::atomic<void*> library = nullptr;
  if (library == nullptr) library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return library;
}

}  // namespace

bool driver_is_loaded() { return driver_library() != nullptr; }

void* driver_symbol(const char* name) {
  void* const function = driver_is_loaded() ? dlsym(driver_library(), name) : nullptr;
  if (function == nullptr) throw device_error(fmt::format("the NVIDIA driver lacks {}", name));
  return function;
}

const driver_functions& driver() {
  static const driver_functions functions;
  return functions;
}

void check_driver(CUresult status, const char* action) {
  if (status == CUDA_SUCCESS) return;
  const char* text = nullptr;
  driver().error_text(status, &text);
  const auto message =
      fmt::format("CUDA failed while {}: {}", action, text != nullptr ? text : "unknown error");
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw out_of_memory(message);
  throw device_error(message);
}

CUdevice driver_device(int index) {
  CUdevice gpu = 0;
  check_driver(driver().device_at(&gpu, index), "finding a GPU");
  return gpu;
}

}  // namespace vespid::detail
