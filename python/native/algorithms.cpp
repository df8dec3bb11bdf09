// Algorithms, fresh and incremental, and mining. A result becomes a tuple of its fields.

#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/algorithms/incremental/communities.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/incremental/pagerank.hpp>
#include <vespid/algorithms/incremental/shortest_paths.hpp>
#include <vespid/algorithms/incremental/triangles.hpp>
#include <vespid/vespid.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

// An incremental object's result is const, so `taken` copies its arrays where it would move them.
template <class Values>
array taken(Values& values) {
  return std::move(values);
}

constexpr auto bfs_fields = [](auto&& r) { return std::tuple(taken(r.depth), taken(r.parent)); };
constexpr auto path_fields = [](auto&& r) {
  return std::tuple(taken(r.distance), taken(r.parent));
};
constexpr auto component_fields = [](auto&& r) { return std::tuple(taken(r.label), r.count); };
constexpr auto rank_fields = [](auto&& r) {
  return std::tuple(taken(r.rank), r.iterations, r.converged);
};
constexpr auto triangle_fields = [](auto&& r) {
  return std::tuple(r.triangles, taken(r.triangles_at), taken(r.coefficient), r.average_coefficient,
                    r.transitivity);
};
constexpr auto community_fields = [](auto&& r) {
  return std::tuple(taken(r.community), r.count, r.modularity, r.iterations);
};

/// Keeps alive what pagerank_options point at.
struct rank_settings {
  double damping;
  double tolerance;
  std::uint32_t max_iterations;
  std::optional<std::uint32_t> iterations;
  bool use_weights;
  std::optional<array> personalization;
  std::optional<array> start;

  operator pagerank_options() const {
    return {damping,
            tolerance,
            max_iterations,
            iterations,
            use_weights,
            span_or_none<double>(personalization),
            span_or_none<double>(start)};
  }
};

/// Binds functions that run without the GIL.
struct binder {
  nb::module_& module;

  template <class Function, class... Extra>
  void operator()(const char* name, Function function, const Extra&... extra) const {
    module.def(name, function, extra..., without_gil);
  }
};

void bind_options(nb::module_& module) {
  nb::class_<bfs_options>(module, "BfsOptions").def(nb::init<bool, std::uint32_t>());
  nb::class_<leiden_options>(module, "LeidenOptions")
      .def(nb::init<double, std::uint64_t, std::uint32_t, bool>());
  nb::class_<rank_settings>(module, "PageRankOptions")
      .def(nb::init<double, double, std::uint32_t, std::optional<std::uint32_t>, bool,
                    std::optional<array>, std::optional<array>>(),
           "damping"_a, "tolerance"_a, "max_iterations"_a, "iterations"_a.none(), "use_weights"_a,
           "personalization"_a.none(), "start"_a.none());
}

void bind_paths(binder def) {
  def("bfs", [](const graph& g, const array& sources, const bfs_options& options) {
    return bfs_fields(bfs(g, sources.ids(), options));
  });
  def("shortest_paths", [](const graph& g, const array& sources, bool parents) {
    return path_fields(shortest_paths(g, sources.ids(), {parents}));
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
      [](const graph& g, std::optional<vertex_id> samples, std::uint64_t seed) {
        auto r = betweenness(g, {samples, seed});
        return std::tuple(taken(r.centrality), taken(r.sources));
      },
      "graph"_a, "samples"_a.none(), "seed"_a);
  def("multiply", [](const graph& g, const array& x, bool transposed, bool use_weights) {
    return array(multiply(g, x.as<double>(), {transposed, use_weights}));
  });
}

void bind_cohesion(binder def) {
  def("count_triangles", [](const graph& g) { return count_triangles(g); });
  def("clustering_coefficients",
      [](const graph& g) { return triangle_fields(clustering_coefficients(g)); });
  def("core_numbers", [](const graph& g) {
    auto r = core_numbers(g);
    return std::tuple(taken(r.core), r.max_core);
  });
  def("truss_numbers", [](const graph& g) {
    auto r = truss_numbers(g);
    return std::tuple(taken(r.sources), taken(r.targets), taken(r.truss), r.max_truss);
  });
  def("jaccard", [](const graph& g, const array& first, const array& second) {
    return array(jaccard(g, first.ids(), second.ids()));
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

std::span<const vertex_id> for_library(const array& ids) { return ids.ids(); }
const auto& for_library(const auto& options) { return options; }

template <class Live, class... Arguments, class Fields>
void bind_live(nb::module_& module, const char* name, Fields fields) {
  nb::class_<Live>(module, name)
      .def(
          "__init__",
          [](Live* self, const graph& g, const Arguments&... arguments) {
            new (self) Live(g, for_library(arguments)...);
          },
          nb::keep_alive<1, 2>(), without_gil)
      .def(
          "update", [](Live& live, const changes& made) { live.update(made); }, without_gil)
      .def(
          "result", [fields](const Live& live) { return fields(live.result()); }, without_gil)
      .def_prop_ro("recomputed", [](const Live& live) { return live.recomputed(); });
}

void bind_incremental(nb::module_& module) {
  namespace live = incremental;
  nb::class_<shortest_paths_options>(module, "PathOptions").def(nb::init<bool>());
  bind_live<live::bfs, array, bfs_options>(module, "LiveBfs", bfs_fields);
  bind_live<live::shortest_paths, array, shortest_paths_options>(module, "LivePaths", path_fields);
  bind_live<live::components>(module, "LiveComponents", component_fields);
  bind_live<live::pagerank, rank_settings>(module, "LivePageRank", rank_fields);
  bind_live<live::triangles>(module, "LiveTriangles", triangle_fields);
  bind_live<live::communities, leiden_options, array>(module, "LiveCommunities", community_fields);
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
       {bind_paths, bind_centralities, bind_cohesion, bind_communities, bind_mining}) {
    bind({module});
  }
  bind_incremental(module);
}

}  // namespace vespid::python
