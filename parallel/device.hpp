// Where data lives and work runs: the CPU or one GPU, chosen at run time.
#pragma once

#include <cstdint>
#include <string>

struct CUstream_st;  // What cudaStream_t points to; declared here so that no CUDA header is needed.

namespace vespid {

/// A CUDA stream. A call that takes one starts after the work queued on it, and the call's own work
/// has finished when it returns. Null stands for the default stream.
using stream = CUstream_st*;

enum class device_kind : std::uint8_t { cpu, cuda };

class device {
 public:
  static device cpu() noexcept { return {device_kind::cpu, 0}; }

  /// GPU number `index`. Throws device_error, saying why, if it cannot be used.
  static device cuda(int index);
  /// The calling thread's current GPU, as cudaSetDevice or PyTorch has chosen it; GPU 0 at first.
  static device cuda();

  /// The current GPU if Vespid runs on it, else the CPU.
  static device automatic();

  [[nodiscard]] device_kind kind() const noexcept { return kind_; }
  [[nodiscard]] int index() const noexcept { return index_; }

  /// "cpu", or "cuda:" and the index.
  [[nodiscard]] std::string name() const;

  friend bool operator==(device, device) = default;

 private:
  device(device_kind kind, int index) noexcept : kind_(kind), index_(index) {}

  device_kind kind_;
  int index_;
};

/// Why device::automatic() passes over a GPU. Empty if it takes one, or if there is none to take.
std::string why_gpu_is_passed_over();

/// How many threads the CPU back end uses in the calling thread's calls. At first that is
/// OMP_NUM_THREADS, or else the cores that the process's affinity and CPU quota allow.
int cpu_threads();

/// Sets how many threads the CPU back end uses in the calling thread's later calls.
void set_cpu_threads(int count);

}  // namespace vespid
