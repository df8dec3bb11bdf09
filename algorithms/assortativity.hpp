// Assortativity (Newman, 2003): from -1 to 1, how alike the two ends of an edge tend to be. An
// undirected edge counts from both ends. It is NaN if the ends do not vary, or there are no edges.
#pragma once

#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct assortativity_options {
  arc_direction at_source = arc_direction::out;  ///< Which degree of an arc's source counts.
  arc_direction at_target = arc_direction::in;
  bool use_weights = false;  ///< Whether the degrees are weighted. Each edge still counts once.
};

namespace detail {
double run_degree_assortativity(backend<device_kind::cpu>, const graph& g,
                                const assortativity_options& options);
double run_degree_assortativity(backend<device_kind::cuda>, const graph& g,
                                const assortativity_options& options);
double run_value_assortativity(backend<device_kind::cpu>, const graph& g,
                               std::span<const double> values);
double run_value_assortativity(backend<device_kind::cuda>, const graph& g,
                               std::span<const double> values);
double run_group_assortativity(backend<device_kind::cpu>, const graph& g,
                               std::span<const vertex_id> labels);
double run_group_assortativity(backend<device_kind::cuda>, const graph& g,
                               std::span<const vertex_id> labels);
}  // namespace detail

/// The correlation of the ends' degrees. In an undirected graph a loop adds 2 to a degree.
inline double degree_assortativity(const graph& g, const assortativity_options& options = {},
                                   stream work = {}) {
  return detail::dispatch(
      g.device(), work, [&](auto on) { return detail::run_degree_assortativity(on, g, options); });
}

/// The correlation of numbers, of which there is one for each id. Throws invalid_input if one at
/// the end of an edge is not finite.
inline double value_assortativity(const graph& g, std::span<const double> values,
                                  stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_value_assortativity(on, g, values); });
}

/// How much more often than by chance the ends are in one group. There is a label below id_bound()
/// for each id.
inline double group_assortativity(const graph& g, std::span<const vertex_id> labels,
                                  stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_group_assortativity(on, g, labels); });
}

}  // namespace vespid
