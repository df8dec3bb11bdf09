// The modularity of given communities. leiden.hpp has the definition.
#pragma once

#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct modularity_options {
  double resolution = 1;  ///< Finite and not negative.
  bool use_weights = true;
};

namespace detail {
double run_modularity(backend<device_kind::cpu>, const graph& g, std::span<const vertex_id> labels,
                      const modularity_options& options);
double run_modularity(backend<device_kind::cuda>, const graph& g, std::span<const vertex_id> labels,
                      const modularity_options& options);
}  // namespace detail

/// `labels` has a number below id_bound() for each id; the labels of erased vertices are not read.
/// Throws invalid_input otherwise, or if a weight in use is negative or infinite.
inline double modularity(const graph& g, std::span<const vertex_id> labels,
                         const modularity_options& options = {}, stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_modularity(on, g, labels, options); });
}

}  // namespace vespid
