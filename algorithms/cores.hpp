// Core numbers. The k-core is what is left once vertices with fewer than k neighbours have been
// removed, again and again. Loops and directions are ignored.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct cores_result {
  /// The greatest k whose core holds each vertex; 0 for an erased vertex.
  device_array<std::uint32_t> core;
  std::uint32_t max_core = 0;
};

namespace detail {
cores_result run_core_numbers(backend<device_kind::cpu>, const graph& g);
cores_result run_core_numbers(backend<device_kind::cuda>, const graph& g);
cores_result run_directed_core_numbers(backend<device_kind::cpu>, const graph& g);
cores_result run_directed_core_numbers(backend<device_kind::cuda>, const graph& g);
}  // namespace detail

inline cores_result core_numbers(const graph& g, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_core_numbers(on, g); });
}

/// The same where a vertex needs k arcs, in or out, as NetworkX has it. So a neighbour with arcs
/// both ways counts twice.
inline cores_result directed_core_numbers(const graph& g, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_directed_core_numbers(on, g); });
}

}  // namespace vespid
