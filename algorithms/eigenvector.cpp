#include <vespid/algorithms/eigenvector.hpp>

#include <utility>

#include <vespid/algorithms/detail/perron_vector.hpp>
#include <vespid/algorithms/strong_components.hpp>

namespace vespid::detail {

eigenvector_result run_eigenvector_centrality(this_backend on, const graph& g,
                                              const eigenvector_options& options) {
  if (g.directed() && g.num_edges() > 0 && g.num_loops() == 0 &&
      run_strong_components(on, g).count == g.num_vertices()) {
    throw invalid_input(
        "the graph has no cycle, so it has no eigenvector centrality; Katz centrality and PageRank "
        "rank such a graph");
  }
  const scaled_matrix entering(g, arc_direction::in, options.use_weights, "eigenvector centrality");
  perron_vector found = find_perron_vector(
      g.ref(), [&](const double* x, double* product) { entering.multiply(x, product); },
      options.tolerance, options.max_iterations);
  return {std::move(found.values), found.eigenvalue * entering.unit(), found.iterations,
          found.converged};
}

}  // namespace vespid::detail
