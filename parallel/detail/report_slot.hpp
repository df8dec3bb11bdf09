// Where a kernel leaves a small result for the host, so that reading it takes no further launch.
#pragma once

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// No reduction or evaluation may run between a kernel's write and receive().
template <class T>
class report_slot {
 public:
  [[nodiscard]] T* place() {
#ifdef __CUDACC__
    static_assert(sizeof(T) <= cuda_context::pinned_result_bytes);
    return static_cast<T*>(current_cuda_context().pinned_result);
#else
    return &value_;
#endif
  }

  [[nodiscard]] T receive() {
    runtime_of(this_device()).finish();
    return *place();
  }

 private:
  T value_{};
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
