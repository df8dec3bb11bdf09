// How many arcs, or how much weight, each vertex has. With `both`, every end of an edge counts, so
// a loop counts twice. An undirected graph's loop otherwise counts once.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

namespace detail {
device_array<std::uint32_t> run_degrees(backend<device_kind::cpu>, const graph& g,
                                        arc_direction direction);
device_array<std::uint32_t> run_degrees(backend<device_kind::cuda>, const graph& g,
                                        arc_direction direction);
device_array<double> run_weighted_degrees(backend<device_kind::cpu>, const graph& g,
                                          arc_direction direction);
device_array<double> run_weighted_degrees(backend<device_kind::cuda>, const graph& g,
                                          arc_direction direction);
}  // namespace detail

inline device_array<std::uint32_t> degrees(const graph& g, arc_direction direction,
                                           stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_degrees(on, g, direction); });
}

/// Without weights, every edge weighs 1.
inline device_array<double> weighted_degrees(const graph& g,
                                             arc_direction direction = arc_direction::out,
                                             stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_weighted_degrees(on, g, direction); });
}

}  // namespace vespid
