// A loop on all cores whose steps are large, and may throw.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::detail {

template <class Visit>
void for_each_part(std::size_t parts, bool worth_threads, const Visit& visit) {
  parallel_for(parts, worth_threads ? 1 : parts, visit);
}

}  // namespace vespid::detail
