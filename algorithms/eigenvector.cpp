// In an undirected graph, a small residual proves that Arnoldi's method has found the vector. In a
// directed graph it does not: along heavy paths, or chains of cycles, vectors that are far from any
// eigenvector have tiny residuals. So there the work has three steps.
//
//   1. Arnoldi's method, on the arcs inside the strong components, finds the leading components:
//      those whose own eigenvalue is the greatest.
//   2. A leading component that leads to another gets 0, since it would raise the other for ever.
//   3. Plain products carry the values on from there, until each vertex meets its own equation.
#include <vespid/algorithms/eigenvector.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/detail/perron_vector.hpp>
#include <vespid/algorithms/strong_components.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Step 2. It also clears what rounding has left in the components that do not lead.
void keep_last_leaders(const graph& g, const vertex_id* part, double* x) {
  const double noise = 1e-4 * reduce(g.id_bound(), 0.0, read_from<double>{x}, maximum{});
  const auto leaders = select<vertex_id>(
      g.id_bound(), [=] VESPID_DEVICE(std::size_t v) { return x[v] > noise; },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
  auto marks = make_zeros<std::uint8_t>(g.id_bound());
  std::uint8_t* const is_kept = marks.data();
  for_each(leaders.size(), [=, leader = leaders.data()]
           VESPID_DEVICE(std::size_t i) { atomic_store(is_kept[part[leader[i]]], 1); });

  const bfs_result upstream = run_bfs(this_backend{}, g, leaders, {.direction = arc_direction::in});
  for_each_arc(g.ref(), [=, depth = upstream.depth.data()] VESPID_DEVICE(arc a) {
    if (part[a.source] != part[a.target] && depth[a.target] != unreached) {
      atomic_store(is_kept[part[a.source]], 0);
    }
  });
  for_each(g.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    if (part[v] == no_vertex || is_kept[part[v]] == 0) x[v] = 0;
  });
}

struct equation_misses {
  double squares = 0;
  vertex_id vertices = 0;  ///< Those that miss by much of their own value.

  VESPID_HOST_DEVICE equation_misses operator+(const equation_misses& other) const {
    return {squares + other.squares, vertices + other.vertices};
  }
};

/// Step 3. Its sums have no negative term, so even the smallest values keep their digits.
void carry_values_on(const scaled_matrix& entering, const eigenvector_options& options,
                     perron_vector& found) {
  const std::size_t size = found.values.size();
  double* const x = found.values.data();
  auto product = make_array<double>(size);
  double* const next = product.data();
  const double most_miss = std::sqrt(options.tolerance);
  scale_to_unit_length(x, size);
  found.converged = false;
  const progress_counter counter("iterations", found.iterations);
  while (!found.converged && found.iterations < options.max_iterations) {
    entering.multiply(x, next);
    ++found.iterations;
    found.eigenvalue = scale_to_unit_length(next, size);
    const auto misses = reduce(size, equation_misses{}, [=] VESPID_DEVICE(std::size_t v) {
      constexpr double near_underflow = 1e-280;
      const double miss = std::fabs(next[v] - x[v]);
      const equation_misses own{miss * miss, miss > most_miss * x[v] + near_underflow ? 1U : 0U};
      // Keeping a part of the old value stops the values of a periodic graph from going round.
      x[v] = next[v] + x[v] / 4;
      return own;
    });
    scale_to_unit_length(x, size);
    found.converged = misses.vertices == 0 && std::sqrt(misses.squares) <= options.tolerance;
  }
}

perron_vector of_directed_graph(const graph& g, const scaled_matrix& entering,
                                const eigenvector_options& options) {
  const components_result parts = run_strong_components(this_backend{}, g);
  const vertex_id* const part = parts.count > 1 ? parts.label.data() : nullptr;
  // Telling the leading components apart takes a close result, whatever the caller asks for. Some
  // iterations are left for the last step.
  perron_vector found = find_perron_vector(
      g.ref(), [&](const double* x, double* product) { entering.multiply(x, product, part); },
      std::min(options.tolerance, eigenvector_options().tolerance),
      options.max_iterations - options.max_iterations / 4);
  if (found.converged && found.eigenvalue == 0) {
    throw invalid_input(
        "the graph has no cycle that weighs anything, so it has no eigenvector centrality; Katz "
        "centrality and PageRank rank such a graph");
  }
  keep_last_leaders(g, parts.label.data(), found.values.data());
  carry_values_on(entering, options, found);
  return found;
}

}  // namespace
}  // namespace VESPID_BACKEND

eigenvector_result run_eigenvector_centrality(this_backend /*on*/, const graph& g,
                                              const eigenvector_options& options) {
  const scaled_matrix entering(g, arc_direction::in, options.use_weights, "eigenvector centrality");
  const auto multiply = [&](const double* x, double* product) { entering.multiply(x, product); };
  perron_vector found =
      g.directed() && g.num_edges() > 0
          ? of_directed_graph(g, entering, options)
          : find_perron_vector(g.ref(), multiply, options.tolerance, options.max_iterations);
  return {std::move(found.values), found.eigenvalue * entering.unit(), found.iterations,
          found.converged};
}

}  // namespace vespid::detail
