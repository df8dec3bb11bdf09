// The group for a call that any thread may make by itself.
#pragma once

#include <cstdint>

#include <vespid/parallel/detail/group.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The lanes that happen to be here together and name the same object. One of these lanes may act
/// for all, which would be wrong if some had brought another queue or another heap.
VESPID_DEVICE inline auto peers_at([[maybe_unused]] const void* object) {
#ifdef __CUDACC__
  return masked_warp(active_lanes().match(reinterpret_cast<std::uintptr_t>(object)));
#else
  return active_lanes();
#endif
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
