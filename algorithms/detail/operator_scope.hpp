// What operators.hpp and traversal.hpp share, since both run a user's code on one back end.
#pragma once

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace detail {
inline namespace VESPID_BACKEND {

/// What dispatch() does, for code that is compiled for one back end alone.
class operator_scope {
 public:
  operator_scope(device where, stream work) : scope_(where) {
    if (where.kind() != this_backend::kind) {
      throw invalid_input("the graph is on " + where.name() +
                          ", but this operator was compiled for the " +
                          (this_backend::kind == device_kind::cpu ? "CPU" : "GPU"));
    }
    scope_->wait_for(work);
  }
  void finish() const { scope_->finish(); }

 private:
  device_scope scope_;
};

}  // namespace VESPID_BACKEND
}  // namespace detail

inline namespace VESPID_BACKEND {

// Atomics, for steps that write where other steps may. Each is relaxed, and returns the value from
// before.
using detail::atomic_add;
using detail::atomic_compare_exchange;
using detail::atomic_load;
using detail::atomic_max;
using detail::atomic_min;

/// Where the operators of this source file run.
inline device operator_device() { return detail::this_device(); }

}  // namespace VESPID_BACKEND
}  // namespace vespid
