#include <vespid/algorithms/assortativity.hpp>

#include <cmath>
#include <limits>

#include <vespid/algorithms/degrees.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/edge_slots.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

constexpr double no_correlation = std::numeric_limits<double>::quiet_NaN();

/// Sums over the arcs, of x at the source and y at the target.
struct end_moments {
  double x = 0;
  double y = 0;
  double xx = 0;
  double yy = 0;
  double xy = 0;

  VESPID_HOST_DEVICE end_moments operator+(const end_moments& other) const {
    return {x + other.x, y + other.y, xx + other.xx, yy + other.yy, xy + other.xy};
  }
};

end_moments moments_about(const list_set& lists, const double* at_source, const double* at_target,
                          double source_centre, double target_centre) {
  return sum_lists<end_moments, end_moments>(
      lists,
      [=] VESPID_DEVICE(std::size_t, arc a) {
        const double x = at_source[a.source] - source_centre;
        const double y = at_target[a.target] - target_centre;
        return end_moments{x, y, x * x, y * y, x * y};
      },
      [] VESPID_DEVICE(std::size_t, end_moments own) { return own; });
}

/// A second pass, about the means, keeps large values from cancelling. What is left of the means is
/// then taken away too, so values that are all equal have no variance but for rounding.
double correlation_of_ends(const graph_ref& graph, const double* at_source,
                           const double* at_target) {
  refuse_edges_if(
      graph,
      [=]
      VESPID_DEVICE(arc a) { return !std::isfinite(at_source[a.source] - at_target[a.target]); },
      "has an end whose value is not finite");
  const list_set lists(graph);
  const auto arcs = static_cast<double>(graph.num_arcs());
  const end_moments raw = moments_about(lists, at_source, at_target, 0, 0);
  const end_moments sums = moments_about(lists, at_source, at_target, raw.x / arcs, raw.y / arcs);
  const double source_spread = sums.xx - sums.x * sums.x / arcs;
  const double target_spread = sums.yy - sums.y * sums.y / arcs;
  constexpr double rounding = 1e-9;
  if (!(source_spread > rounding * sums.xx && target_spread > rounding * sums.yy)) {
    return no_correlation;
  }
  return (sums.xy - sums.x * sums.y / arcs) / std::sqrt(source_spread) / std::sqrt(target_spread);
}

device_array<double> degrees_as_reals(const graph& g, arc_direction direction, bool use_weights) {
  if (!g.directed()) direction = arc_direction::both;
  if (use_weights) return run_weighted_degrees(this_backend{}, g, direction);
  const auto counts = run_degrees(this_backend{}, g, direction);
  return tabulate<double>(counts.size(), read_from<std::uint32_t>{counts.data()});
}

}  // namespace
}  // namespace VESPID_BACKEND

double run_degree_assortativity(this_backend /*on*/, const graph& g,
                                const assortativity_options& options) {
  const auto at_source = degrees_as_reals(g, options.at_source, options.use_weights);
  if (!g.directed() || options.at_source == options.at_target) {
    return correlation_of_ends(g.ref(), at_source.data(), at_source.data());
  }
  return correlation_of_ends(g.ref(), at_source.data(),
                             degrees_as_reals(g, options.at_target, options.use_weights).data());
}

double run_value_assortativity(this_backend /*on*/, const graph& g,
                               std::span<const double> values) {
  require_entries("the values", values.size(), g.id_bound(), "id");
  staging copies(g.device());
  const double* const value = copies.bring(values).data();
  return correlation_of_ends(g.ref(), value, value);
}

double run_group_assortativity(this_backend on, const graph& g, std::span<const vertex_id> labels) {
  require_entries("the labels", labels.size(), g.id_bound(), "id");
  if (g.num_arcs() == 0) return no_correlation;
  staging copies(g.device());
  const vertex_id* const label = copies.bring(labels).data();
  const graph_ref graph = g.ref();
  check_labels(graph, label);

  const auto in_degrees = run_degrees(on, g, arc_direction::in);
  auto leaving = make_zeros<std::uint64_t>(g.id_bound());
  auto entering = make_zeros<std::uint64_t>(g.id_bound());
  std::uint64_t* const from = leaving.data();
  std::uint64_t* const to = entering.data();
  const auto inside = sum_lists<std::uint64_t, std::uint64_t>(
      list_set(graph),
      [=] VESPID_DEVICE(std::size_t, arc a) { return label[a.source] == label[a.target] ? 1 : 0; },
      [=, in_degree = in_degrees.data()] VESPID_DEVICE(std::size_t i, std::uint64_t own) {
        if (const auto v = static_cast<vertex_id>(i); graph.contains(v)) {
          atomic_add(from[label[v]], graph.degree(v));
          atomic_add(to[label[v]], in_degree[v]);
        }
        return own;
      });
  const auto arcs = static_cast<double>(g.num_arcs());
  const double by_chance = reduce(g.id_bound(), 0.0, [=] VESPID_DEVICE(std::size_t c) {
    return static_cast<double>(from[c]) / arcs * (static_cast<double>(to[c]) / arcs);
  });
  if (by_chance == 1) return no_correlation;
  return (static_cast<double>(inside) / arcs - by_chance) / (1 - by_chance);
}

}  // namespace vespid::detail
