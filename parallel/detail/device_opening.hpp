// A GPU's first use in a process takes about as long as reading a large file, so the two overlap.
#pragma once

#include <thread>

#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

/// Opens a device on a thread of its own, and waits for that at the end of the scope.
class device_opening {
 public:
  explicit device_opening(device where) {
    if (where.kind() != device_kind::cpu) opener_ = std::jthread(open, where);
  }

 private:
  static void open(device where) try { device_scope(where)->finish(); } catch (const error&) {
    return;  // The device's first real use fails in the same way, and reports it.
  }

  std::jthread opener_;
};

}  // namespace vespid::detail
