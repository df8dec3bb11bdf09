// The one place where a call turns from a run-time device into a compile-time back end.
//
// A header declares          R run_x(backend<kind>, ...);      for each kind, or as a template
// its kernel source defines  R run_x(this_backend, ...) { ... }
// and the build compiles that source once for each back end.
#pragma once

#include <type_traits>

#include <vespid/config.hpp>
#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/device.hpp>

namespace vespid::detail {

template <device_kind Kind>
struct backend {
  static constexpr device_kind kind = Kind;
};

/// Returns run(backend) for the back end of `where`, and waits for nothing.
template <class Run>
auto on_backend_of([[maybe_unused]] device where, Run&& run) {
#if VESPID_WITH_CUDA
  if (where.kind() == device_kind::cuda) return run(backend<device_kind::cuda>{});
#endif
  return run(backend<device_kind::cpu>{});
}

/// Returns run(backend) for the back end of `where`, after `work` and with the device finished.
template <class Run>
auto dispatch(device where, stream work, Run run) {
  const device_scope scope(where);
  scope->wait_for(work);
  if constexpr (std::is_void_v<decltype(on_backend_of(where, run))>) {
    on_backend_of(where, run);
    scope->finish();
  } else {
    auto result = on_backend_of(where, run);
    scope->finish();
    return result;
  }
}

}  // namespace vespid::detail
