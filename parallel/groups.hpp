// The groups of threads that the queues and the heap serve with a single reservation. Make a group
// with {} and pass it on: its members are not part of the public interface.
#pragma once

#include <vespid/parallel/detail/group.hpp>

namespace vespid {
inline namespace VESPID_BACKEND {

/// All 32 lanes of a warp, in a one-dimensional block; on the CPU, one thread.
using warp_group = detail::group;

#ifdef __CUDACC__
/// All the threads of a one-dimensional block.
template <unsigned Threads>
using block_group = detail::block_group<Threads>;
#endif

}  // namespace VESPID_BACKEND
}  // namespace vespid
