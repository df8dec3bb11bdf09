// Let S have, for two vertices, the sum of the cube roots of the weights of the arcs between them.
// A vertex's triangles then weigh its entry on the diagonal of S^3.
#include <vespid/algorithms/weighted_clustering.hpp>

#include <cmath>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/edge_slots.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// For each slot, the sum over the edge's triangles of the product of their three sides.
device_array<double> triangles_by_slot(const graph_ref& lists, const device_array<double>& sides) {
  edge_slots edges = all_edges(lists);
  const pairs_in_arrays ends{edges.sources.data(), edges.targets.data()};
  const double* const side = sides.data();
  auto sums = make_array<double>(sides.size());
  sum_common_neighbors<double>(
      lists, edges.size(), ends,
      [=] VESPID_DEVICE(std::size_t e, common_neighbor c) {
        const vertex_pair own = ends(e);
        const bool is_triangle =
            own.first != own.second && c.vertex != own.first && c.vertex != own.second;
        return is_triangle ? side[c.from_first] * side[c.from_second] : 0.0;
      },
      [=, slot = edges.slots.data(), sum = sums.data()] VESPID_DEVICE(std::size_t e, double own) {
        sum[slot[e]] = own * side[slot[e]];
        sum[lists.find(ends(e).second, ends(e).first)] = sum[slot[e]];
      });
  return sums;
}

struct triangle_tally {
  double triangles = 0;
  double arcs = 0;          ///< Between the vertex and others.
  double squared_arcs = 0;  ///< The sum over those others of the square of their arcs.

  VESPID_HOST_DEVICE triangle_tally operator+(const triangle_tally& other) const {
    return {triangles + other.triangles, arcs + other.arcs, squared_arcs + other.squared_arcs};
  }
};

}  // namespace
}  // namespace VESPID_BACKEND

device_array<double> run_weighted_clustering(this_backend /*on*/, const graph& g,
                                             const weighted_clustering_options& options) {
  const arc_lists given(g, arc_direction::out, options.use_weights);
  const graph_ref graph = given.ref();
  const double unit = greatest_weight(graph, "weighted clustering");
  const arc_lists both_ways(g, arc_direction::both, false);
  const auto triangles = triangles_by_slot(
      both_ways.ref(),
      sum_opposite_arcs(graph, both_ways.ref(), [unit] VESPID_DEVICE(double weight) {
        return weight > 0 ? std::cbrt(weight / unit) : 0.0;
      }));

  auto coefficients = make_array<double>(g.id_bound());
  sum_lists<triangle_tally>(
      list_set(both_ways.ref()),
      [graph, of_edge = triangles.data()] VESPID_DEVICE(std::size_t, arc a) {
        if (a.source == a.target) return triangle_tally{};
        const bool is_mutual = graph.directed() && graph.find(a.source, a.target) != no_slot &&
                               graph.find(a.target, a.source) != no_slot;
        return triangle_tally{of_edge[a.slot], is_mutual ? 2.0 : 1.0, is_mutual ? 4.0 : 1.0};
      },
      [closing_arcs = g.directed() ? 2 : 1, out = coefficients.data()]
      VESPID_DEVICE(std::size_t v, triangle_tally own) {
        const double possible = closing_arcs * (own.arcs * own.arcs - own.squared_arcs);
        out[v] = own.triangles == 0 ? 0 : own.triangles / possible;
      });
  return coefficients;
}

}  // namespace vespid::detail
