// Which back ends this build has, and which GPUs the machine offers them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace vespid {

struct gpu_description {
  int index = 0;  ///< What device::cuda takes.
  std::string name;
  int architecture = 0;    ///< Such as 90, for sm_90.
  std::size_t memory = 0;  ///< In bytes.
  std::string obstacle;    ///< Why it cannot be used; empty if it can.
};

struct capabilities {
  int cpu_threads = 1;
  std::string cuda_version;       ///< Such as "13.0". Empty without the CUDA back end.
  std::string gpu_architectures;  ///< As CMake names them, such as "75-virtual 90-real".
  std::vector<gpu_description> gpus;
  std::string why_no_gpu;  ///< Empty if `gpus` has any.
};

/// Starts the GPU's driver, if there is one.
capabilities find_capabilities();

}  // namespace vespid
