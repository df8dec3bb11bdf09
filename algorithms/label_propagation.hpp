// Label propagation, as LDBC Graphalytics defines it. Each vertex starts with its own id. In each
// iteration all vertices take, at once, the label that is most frequent among their neighbours;
// ties go to the smallest. Arcs count in both directions; loops and weights are ignored.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct label_propagation_options {
  /// Labels can swap back and forth for ever, as those of a lone edge do.
  std::uint32_t max_iterations = 20;
};

struct label_propagation_result {
  device_array<vertex_id> label;  ///< An id, or no_vertex for an erased vertex.
  vertex_id count = 0;            ///< The number of distinct labels.
  std::uint32_t iterations = 0;
  bool converged = false;  ///< The last iteration changed nothing.
};

namespace detail {
label_propagation_result run_label_propagation(backend<device_kind::cpu>, const graph& g,
                                               const label_propagation_options& options);
label_propagation_result run_label_propagation(backend<device_kind::cuda>, const graph& g,
                                               const label_propagation_options& options);
}  // namespace detail

inline label_propagation_result label_propagation(const graph& g,
                                                  const label_propagation_options& options = {},
                                                  stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_label_propagation(on, g, options); });
}

}  // namespace vespid
