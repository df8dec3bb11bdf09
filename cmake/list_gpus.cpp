// Prints the architectures of this machine's GPUs as a CMake list, such as "86;90". If there are
// none, it prints why and fails.
#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  int driver_version = 0;
  if (cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version == 0) {
    std::printf("no NVIDIA driver is installed");
    return 1;
  }
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  for (int index = 0; index < count && status == cudaSuccess; ++index) {
    cudaDeviceProp gpu{};
    status = cudaGetDeviceProperties(&gpu, index);
    if (status == cudaSuccess) std::printf("%s%d%d", index == 0 ? "" : ";", gpu.major, gpu.minor);
  }
  if (status != cudaSuccess) std::printf("%s", cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
