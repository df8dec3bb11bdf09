#include <vespid/algorithms/eccentricity.hpp>

#include <vespid/algorithms/detail/many_searches.hpp>

namespace vespid::detail {

eccentricity_result run_eccentricity(this_backend /*on*/, const graph& g,
                                     const eccentricity_options& options) {
  const auto sources = chosen_vertices(g, options.vertices);
  const auto totals =
      many_searches(g, options.direction, options.use_weights).totals_by_id(sources);
  const search_totals* const total = totals.data();
  eccentricity_result result{tabulate<double>(
      g.id_bound(), [=] VESPID_DEVICE(std::size_t v) { return total[v].eccentricity; })};
  if (sources.empty()) return result;

  const vertex_id* const source = sources.data();
  const auto of_source = [=] VESPID_DEVICE(std::size_t i) { return total[source[i]].eccentricity; };
  const auto reached = [=] VESPID_DEVICE(std::size_t i) { return total[source[i]].reached; };
  result.radius = reduce(sources.size(), no_distance, of_source, minimum{});
  result.diameter = reduce(sources.size(), 0.0, of_source, maximum{});
  result.reaches_all = reduce(sources.size(), no_vertex, reached, minimum{}) == g.num_vertices();
  return result;
}

}  // namespace vespid::detail
