// Which back ends this build has, and which GPUs the machine offers them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace vespid {

struct gpu_description {
  int index = 0;  ///< The number that device::cuda takes.
  std::string name;
  int architecture = 0;    ///< The compute capability, such as 90 for sm_90.
  std::size_t memory = 0;  ///< The GPU's total memory, in bytes.
  std::string obstacle;    ///< Why the GPU cannot be used; empty if it can.
};

struct capabilities {
  int cpu_threads = 1;
  std::string cuda_version;  ///< Such as "13.0". Empty without the CUDA back end.
  /// What the build targets, in CMake's words, such as "75-virtual 90-real".
  std::string gpu_architectures;
  std::vector<gpu_description> gpus;
  std::string why_no_gpu;  ///< Empty if `gpus` has any.
};

/// Describes this build and machine. The call starts the GPU's driver, if there is one.
capabilities find_capabilities();

}  // namespace vespid
