// Algorithms and mining. A result becomes a tuple of its fields.

#include <vespid/vespid.hpp>

#include "bindings.hpp"
#include "results.hpp"

namespace vespid::python {
namespace {

using maybe_ids = std::optional<array>;

std::optional<std::span<const vertex_id>> ids_if_any(const maybe_ids& ids) {
  return ids ? std::optional(ids->ids()) : std::nullopt;
}

void bind_options(nb::module_& module) {
  nb::enum_<similarity_measure>(module, "Measure")
      .value("jaccard", similarity_measure::jaccard)
      .value("overlap", similarity_measure::overlap)
      .value("cosine", similarity_measure::cosine);
  nb::class_<bfs_options>(module, "BfsOptions").def(nb::init<bool, std::uint32_t, arc_direction>());
  nb::class_<leiden_options>(module, "LeidenOptions")
      .def(nb::init<double, std::uint64_t, std::uint32_t, bool>());
  nb::class_<rank_settings>(module, "PageRankOptions")
      .def(nb::init<double, double, std::uint32_t, std::optional<std::uint32_t>, bool,
                    std::optional<array>, std::optional<array>, std::optional<time_length>,
                    double>(),
           "damping"_a, "tolerance"_a, "max_iterations"_a, "iterations"_a.none(), "use_weights"_a,
           "personalization"_a.none(), "start"_a.none(), "half_life"_a.none(), "report_above"_a);
}

void bind_paths(binder def) {
  def("bfs", [](const graph& g, const array& sources, const bfs_options& options) {
    return bfs_fields(bfs(g, sources.ids(), options));
  });
  def("shortest_paths",
      [](const graph& g, const array& sources, bool parents, arc_direction direction) {
        return path_fields(shortest_paths(g, sources.ids(), {parents, direction}));
      });
  def("shortest_path", [](const graph& g, vertex_id source, vertex_id target, bool use_weights,
                          arc_direction direction) {
    auto r = shortest_path(g, source, target, {use_weights, direction});
    return std::tuple(taken(r.vertices), r.length);
  });
  def(
      "eccentricity",
      [](const graph& g, const maybe_ids& vertices, arc_direction direction, bool use_weights) {
        auto r = eccentricity(g, {ids_if_any(vertices), direction, use_weights});
        return std::tuple(taken(r.eccentricity), r.radius, r.diameter, r.reaches_all);
      },
      "graph"_a, "vertices"_a.none(), "direction"_a, "use_weights"_a);
  def("diameter", [](const graph& g, arc_direction direction, bool use_weights) {
    const auto r = diameter(g, {direction, use_weights});
    return std::tuple(r.diameter, r.source, r.target, r.reaches_all, r.searches);
  });
  def("spanning_forest", [](const graph& g, bool maximum, bool use_weights) {
    auto r = spanning_forest(g, {maximum, use_weights});
    return std::tuple(edge_fields(std::move(r.edges)), r.weight, r.trees);
  });
  def("topological_order", [](const graph& g) {
    auto r = topological_order(g);
    return std::tuple(taken(r.order), taken(r.generation), r.generations);
  });
  def("connected_components",
      [](const graph& g) { return component_fields(connected_components(g)); });
  def("strong_components", [](const graph& g) { return component_fields(strong_components(g)); });
}

void bind_centralities(binder def) {
  def("pagerank", [](const graph& g, const rank_settings& options) {
    return rank_fields(pagerank(g, options));
  });
  def(
      "katz",
      [](const graph& g, std::optional<double> alpha, double tolerance,
         std::uint32_t max_iterations, bool use_weights) {
        auto r = katz(g, {alpha, tolerance, max_iterations, use_weights});
        return std::tuple(taken(r.centrality), r.alpha, r.iterations, r.converged);
      },
      "graph"_a, "alpha"_a.none(), "tolerance"_a, "max_iterations"_a, "use_weights"_a);
  def(
      "betweenness",
      [](const graph& g, std::optional<vertex_id> samples, std::uint64_t seed, bool use_weights,
         const maybe_ids& sources) {
        auto r = betweenness(g, {samples, seed, use_weights, ids_if_any(sources)});
        return std::tuple(taken(r.centrality), taken(r.sources));
      },
      "graph"_a, "samples"_a.none(), "seed"_a, "use_weights"_a, "sources"_a.none());
  def(
      "edge_betweenness",
      [](const graph& g, std::optional<vertex_id> samples, std::uint64_t seed, bool use_weights,
         const maybe_ids& sources) {
        auto r = edge_betweenness(g, {samples, seed, use_weights, ids_if_any(sources)});
        return std::tuple(taken(r.sources), taken(r.targets), taken(r.centrality),
                          taken(r.searched));
      },
      "graph"_a, "samples"_a.none(), "seed"_a, "use_weights"_a, "sources"_a.none());
  def(
      "closeness",
      [](const graph& g, const maybe_ids& vertices, arc_direction direction, bool use_weights) {
        auto r = closeness(g, {ids_if_any(vertices), direction, use_weights});
        return std::tuple(taken(r.centrality), taken(r.harmonic), taken(r.reached));
      },
      "graph"_a, "vertices"_a.none(), "direction"_a, "use_weights"_a);
  def("eigenvector_centrality",
      [](const graph& g, double tolerance, std::uint32_t max_iterations, bool use_weights) {
        auto r = eigenvector_centrality(g, {tolerance, max_iterations, use_weights});
        return std::tuple(taken(r.centrality), r.eigenvalue, r.iterations, r.converged);
      });
  def("hits", [](const graph& g, double tolerance, std::uint32_t max_iterations, bool use_weights) {
    auto r = hits(g, {tolerance, max_iterations, use_weights});
    return std::tuple(taken(r.hub), taken(r.authority), r.iterations, r.converged);
  });
  def("multiply", [](const graph& g, const array& x, bool transposed, bool use_weights) {
    return array(multiply(g, x.as<double>(), {transposed, use_weights}));
  });
}

void bind_cohesion(binder def) {
  def("count_triangles", [](const graph& g) { return count_triangles(g); });
  def("clustering_coefficients",
      [](const graph& g) { return triangle_fields(clustering_coefficients(g)); });
  def("core_numbers", [](const graph& g) { return core_fields(core_numbers(g)); });
  def("truss_numbers", [](const graph& g) {
    auto r = truss_numbers(g);
    return std::tuple(taken(r.sources), taken(r.targets), taken(r.truss), r.max_truss);
  });
  def("directed_core_numbers",
      [](const graph& g) { return core_fields(directed_core_numbers(g)); });
  def("weighted_clustering", [](const graph& g, bool use_weights) {
    return array(weighted_clustering(g, {use_weights}));
  });
  def("similarity",
      [](const graph& g, const array& first, const array& second, similarity_measure measure) {
        return array(similarity(g, first.ids(), second.ids(), measure));
      });
  def(
      "most_similar",
      [](const graph& g, const maybe_ids& vertices, std::uint32_t k, similarity_measure measure) {
        auto r = most_similar(g, {ids_if_any(vertices), k, measure});
        return std::tuple(taken(r.vertices), taken(r.similar), taken(r.similarity));
      },
      "graph"_a, "vertices"_a.none(), "k"_a, "measure"_a);
}

void bind_mixing(binder def) {
  def("degree_assortativity",
      [](const graph& g, arc_direction at_source, arc_direction at_target, bool use_weights) {
        return degree_assortativity(g, {at_source, at_target, use_weights});
      });
  def("value_assortativity", [](const graph& g, const array& values) {
    return value_assortativity(g, values.as<double>());
  });
  def("group_assortativity",
      [](const graph& g, const array& labels) { return group_assortativity(g, labels.ids()); });
  def("reciprocity", [](const graph& g) {
    auto r = reciprocity(g);
    return std::tuple(r.overall, taken(r.at_vertex));
  });
}

void bind_communities(binder def) {
  def("leiden", [](const graph& g, const leiden_options& options) {
    return community_fields(leiden(g, options));
  });
  def("label_propagation", [](const graph& g, std::uint32_t max_iterations) {
    auto r = label_propagation(g, {max_iterations});
    return std::tuple(taken(r.label), r.count, r.iterations, r.converged);
  });
  def("modularity", [](const graph& g, const array& labels, double resolution, bool use_weights) {
    return modularity(g, labels.ids(), {resolution, use_weights});
  });
  def("spectral_clustering", [](const graph& g, std::uint32_t clusters, std::uint32_t iterations,
                                double tolerance, std::uint64_t seed, bool use_weights) {
    auto r = spectral_clustering(g, {clusters, iterations, tolerance, seed, use_weights});
    return std::tuple(taken(r.community), r.count, taken(r.eigenvalues), r.iterations, r.converged);
  });
}

table_view table_of(const array& points) { return {points.as<float>(), points.view().columns}; }

void bind_mining(binder def) {
  using numbers = std::vector<double>;
  nb::class_<record_set_options>(def.module, "TableOptions")
      .def(nb::init<device, std::optional<std::size_t>>(), "device"_a, "max_memory"_a.none());
  def("kmeans", [](const array& points, std::uint32_t clusters, std::uint32_t max_iterations,
                   double tolerance, std::uint64_t seed, std::uint32_t starts, numbers centers,
                   const record_set_options& records) {
    auto r = kmeans(table_of(points), {clusters, max_iterations, tolerance, seed, starts,
                                       std::move(centers), records});
    return std::tuple(taken(r.centers), taken(r.label), taken(r.sizes), r.inertia, r.iterations,
                      r.converged);
  });
  def("gaussian_mixture",
      [](const array& points, std::uint32_t clusters, std::uint32_t max_iterations,
         double tolerance, double regularization, std::uint64_t seed,
         const std::vector<numbers>& start, const record_set_options& records) {
        mixture_options options{clusters, max_iterations, tolerance, regularization,
                                seed,     std::nullopt,   records};
        if (!start.empty()) options.start = {start.at(0), start.at(1), start.at(2)};
        auto r = gaussian_mixture(table_of(points), options);
        return std::tuple(taken(r.model.weights), taken(r.model.means), taken(r.model.covariances),
                          taken(r.label), r.log_likelihood, r.iterations, r.converged);
      });
  def(
      "pca",
      [](const array& points, std::optional<std::uint32_t> components, bool project,
         const record_set_options& records) {
        auto r = pca(table_of(points), {components, project, records});
        return std::tuple(taken(r.mean), taken(r.components), taken(r.variances), r.total_variance,
                          taken(r.scores));
      },
      "points"_a, "components"_a.none(), "project"_a, "records"_a);
}

}  // namespace

void bind_algorithms(nb::module_& module) {
  bind_options(module);
  for (const auto bind :
       {bind_paths, bind_centralities, bind_cohesion, bind_mixing, bind_communities, bind_mining}) {
    bind({module});
  }
}

}  // namespace vespid::python
