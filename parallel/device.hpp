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
  static device cuda(int index = 0);

  /// The first GPU if there is one, else the CPU.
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

/// Sets how many threads the CPU back end uses in the calling thread's later calls.
void set_cpu_threads(int count);

}  // namespace vespid
