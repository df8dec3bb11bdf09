// A loop on all cores whose steps are large, and may throw.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::detail {

template <class Visit>
void for_each_part(std::size_t parts, bool worth_threads, const Visit& visit) {
  share_stretches(parts, worth_threads ? 1 : parts, [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = begin; part < end; ++part) visit(part);
  });
}

}  // namespace vespid::detail
