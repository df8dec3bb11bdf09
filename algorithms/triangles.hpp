// Triangles: sets of three vertices of which every two are joined. Loops and directions are
// ignored.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct coefficients_result {
  std::uint64_t triangles = 0;
  device_array<std::uint64_t> triangles_at;  ///< The number of triangles at each vertex.
  /// The share of the possible edges among a vertex's neighbours that exist; 0 if the vertex has
  /// fewer than two neighbours. In a directed graph, neighbours are those in either direction, and
  /// two neighbours can be joined by two arcs.
  device_array<double> coefficient;
  double average_coefficient = 0;  ///< The mean over all vertices that are not erased.
  double transitivity = 0;         ///< The share of the paths of two edges that a third closes.
};

namespace detail {
std::uint64_t run_count_triangles(backend<device_kind::cpu>, const graph& g);
std::uint64_t run_count_triangles(backend<device_kind::cuda>, const graph& g);
}  // namespace detail

inline std::uint64_t count_triangles(const graph& g, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_count_triangles(on, g); });
}

namespace detail {
coefficients_result run_clustering_coefficients(backend<device_kind::cpu>, const graph& g);
coefficients_result run_clustering_coefficients(backend<device_kind::cuda>, const graph& g);
}  // namespace detail

inline coefficients_result clustering_coefficients(const graph& g, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_clustering_coefficients(on, g); });
}

}  // namespace vespid
