#include <vespid/algorithms/closeness.hpp>

#include <vespid/algorithms/detail/many_searches.hpp>

namespace vespid::detail {

closeness_result run_closeness(this_backend /*on*/, const graph& g,
                               const closeness_options& options) {
  const auto sources = chosen_vertices(g, options.vertices);
  const auto totals =
      many_searches(g, options.direction, options.use_weights).totals_by_id(sources);
  closeness_result result{make_array<double>(g.id_bound()), make_array<double>(g.id_bound()),
                          make_array<vertex_id>(g.id_bound())};
  for_each(g.id_bound(), [total = totals.data(), all_others = g.num_vertices() - 1.0,
                          centrality = result.centrality.data(), harmonic = result.harmonic.data(),
                          reached = result.reached.data()] VESPID_DEVICE(std::size_t v) {
    const search_totals own = total[v];
    const double others = own.reached - 1.0;
    centrality[v] = own.distances > 0 ? others / own.distances * (others / all_others) : 0;
    harmonic[v] = own.reciprocals;
    reached[v] = own.reached;
  });
  return result;
}

}  // namespace vespid::detail
