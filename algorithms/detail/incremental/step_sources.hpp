// The vertices whose lists a step has changed.
#pragma once

#include <cstddef>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Ascending.
inline device_array<vertex_id> sources_of(const graph_step& step) {
  const auto source_at = [step] VESPID_DEVICE(std::size_t i) { return source_of(step.keys[i]); };
  return select<vertex_id>(
      step.arcs,
      [=] VESPID_DEVICE(std::size_t i) { return i == 0 || source_at(i) != source_at(i - 1); },
      source_at);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
