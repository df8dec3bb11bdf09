// Which GPUs there are, and whether Vespid runs on them. None of this leaves a context on a GPU.
#pragma once

#include <string>

namespace vespid::detail {

/// How many GPUs CUDA offers. The first call starts the driver.
int gpu_count();

/// Whether the machine seems to have a GPU, even if CUDA offers none because it cannot start.
bool machine_has_gpu();

/// Whether this process is a forked child whose parent had started the driver through Vespid. Such
/// a child must not call CUDA.
bool gpus_are_lost_to_fork() noexcept;

/// The calling thread's current GPU, or 0 if CUDA offers none.
int current_gpu();

/// Why GPU `index` cannot be used; empty if it can.
std::string obstacle_to_cuda_device(int index);

/// An empty kernel, which is built for the same architectures as all others.
const void* probe_kernel();

}  // namespace vespid::detail
