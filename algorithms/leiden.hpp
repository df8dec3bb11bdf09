// Leiden clustering (Traag, Waltman and van Eck, 2019): connected communities of high modularity.
//
// Modularity is the sum over communities of  w / m - resolution * (d / 2m)^2,  where w is the
// weight of the edges inside one, d its sum of weighted degrees, and m the weight of all edges.
// A loop adds twice its weight to its vertex's degree.
//
// A directed graph has Leicht and Newman's modularity (2008), in which the second term is
// resolution * out * in / m^2,  for the weight of the arcs that start and that end in the
// community. Its communities are connected if directions are ignored.
#pragma once

#include <cstdint>
#include <limits>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct leiden_options {
  double resolution = 1;   ///< Finite and not negative. Higher values give smaller communities.
  std::uint64_t seed = 0;  ///< One seed gives one result, on every device.
  /// At least 1. Each iteration starts from the last one's result; iterations end early once the
  /// result is stable.
  std::uint32_t max_iterations = std::numeric_limits<std::uint32_t>::max();
  bool use_weights = true;
};

struct leiden_result {
  /// Each vertex's community. Communities are numbered from 0 in the order of their smallest
  /// members; no_vertex for an erased vertex.
  device_array<vertex_id> community;
  vertex_id count = 0;
  double modularity = 0;  ///< Measured at the given resolution; 0 for a graph without edges.
  std::uint32_t iterations = 0;
};

namespace detail {
leiden_result run_leiden(backend<device_kind::cpu>, const graph& g, const leiden_options& options);
leiden_result run_leiden(backend<device_kind::cuda>, const graph& g, const leiden_options& options);
}  // namespace detail

/// Throws invalid_input for a bad option, or if a weight in use is negative or infinite.
inline leiden_result leiden(const graph& g, const leiden_options& options = {}, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_leiden(on, g, options); });
}

}  // namespace vespid
