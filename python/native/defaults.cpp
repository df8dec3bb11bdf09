// The defaults of the library's options, for the signatures of the Python functions. So each
// default is written once, in its struct, and Python reads it as `defaults.pagerank.damping`.

#include <vespid/vespid.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

template <class Options, class T>
struct field {
  const char* name;
  T Options::* member;
};

template <class T>
nb::object as_default(T value) {
  if constexpr (std::is_same_v<T, arc_direction>) {
    if (value == arc_direction::in) return nb::str("in");  // The enum cannot have this keyword.
  }
  if constexpr (std::is_enum_v<T>) return nb::cast(value).attr("name");
  return nb::cast(value);
}

}  // namespace

void bind_defaults(nb::module_& module) {
  const nb::object new_namespace = nb::module_::import_("types").attr("SimpleNamespace");
  const nb::object all = new_namespace();
  module.attr("defaults") = all;
  const auto add = [&](const char* algorithm, const auto& options, auto... fields) {
    const nb::object own = new_namespace();
    all.attr(algorithm) = own;
    (nb::setattr(own, fields.name, as_default(options.*fields.member)), ...);
  };
  add("bfs", bfs_options(), field{"parents", &bfs_options::parents},
      field{"direction", &bfs_options::direction});
  add("shortest_paths", shortest_paths_options(),
      field{"parents", &shortest_paths_options::parents},
      field{"direction", &shortest_paths_options::direction});
  add("shortest_path", path_options(), field{"use_weights", &path_options::use_weights},
      field{"direction", &path_options::direction});
  add("eccentricity", eccentricity_options(), field{"direction", &eccentricity_options::direction},
      field{"use_weights", &eccentricity_options::use_weights});
  add("diameter", diameter_options(), field{"direction", &diameter_options::direction},
      field{"use_weights", &diameter_options::use_weights});
  add("spanning_forest", spanning_forest_options(),
      field{"maximum", &spanning_forest_options::maximum},
      field{"use_weights", &spanning_forest_options::use_weights});
  add("pagerank", pagerank_options(), field{"damping", &pagerank_options::damping},
      field{"tolerance", &pagerank_options::tolerance},
      field{"max_iterations", &pagerank_options::max_iterations},
      field{"use_weights", &pagerank_options::use_weights},
      field{"report_above", &pagerank_options::report_above});
  add("katz", katz_options(), field{"tolerance", &katz_options::tolerance},
      field{"max_iterations", &katz_options::max_iterations},
      field{"use_weights", &katz_options::use_weights});
  add("eigenvector_centrality", eigenvector_options(),
      field{"tolerance", &eigenvector_options::tolerance},
      field{"max_iterations", &eigenvector_options::max_iterations},
      field{"use_weights", &eigenvector_options::use_weights});
  add("hits", hits_options(), field{"tolerance", &hits_options::tolerance},
      field{"max_iterations", &hits_options::max_iterations},
      field{"use_weights", &hits_options::use_weights});
  add("betweenness", betweenness_options(), field{"seed", &betweenness_options::seed},
      field{"use_weights", &betweenness_options::use_weights});
  add("closeness", closeness_options(), field{"direction", &closeness_options::direction},
      field{"use_weights", &closeness_options::use_weights});
  add("multiply", multiply_options(), field{"transposed", &multiply_options::transposed},
      field{"use_weights", &multiply_options::use_weights});
  add("weighted_clustering", weighted_clustering_options(),
      field{"use_weights", &weighted_clustering_options::use_weights});
  add("most_similar", most_similar_options(), field{"k", &most_similar_options::k},
      field{"measure", &most_similar_options::measure});
  add("degree_assortativity", assortativity_options(),
      field{"at_source", &assortativity_options::at_source},
      field{"at_target", &assortativity_options::at_target},
      field{"use_weights", &assortativity_options::use_weights});
  add("ego_graph", ego_options(), field{"radius", &ego_options::radius},
      field{"direction", &ego_options::direction});
  add("leiden", leiden_options(), field{"resolution", &leiden_options::resolution},
      field{"seed", &leiden_options::seed}, field{"use_weights", &leiden_options::use_weights});
  add("label_propagation", label_propagation_options(),
      field{"max_iterations", &label_propagation_options::max_iterations});
  add("modularity", modularity_options(), field{"resolution", &modularity_options::resolution},
      field{"use_weights", &modularity_options::use_weights});
  add("spectral_clustering", spectral_options(), field{"clusters", &spectral_options::clusters},
      field{"max_iterations", &spectral_options::max_iterations},
      field{"tolerance", &spectral_options::tolerance}, field{"seed", &spectral_options::seed},
      field{"use_weights", &spectral_options::use_weights});
  add("kmeans", kmeans_options(), field{"clusters", &kmeans_options::clusters},
      field{"max_iterations", &kmeans_options::max_iterations},
      field{"tolerance", &kmeans_options::tolerance}, field{"seed", &kmeans_options::seed},
      field{"starts", &kmeans_options::starts});
  add("gaussian_mixture", mixture_options(), field{"clusters", &mixture_options::clusters},
      field{"max_iterations", &mixture_options::max_iterations},
      field{"tolerance", &mixture_options::tolerance},
      field{"regularization", &mixture_options::regularization},
      field{"seed", &mixture_options::seed});
  add("random_walks", walk_options(), field{"steps", &walk_options::steps},
      field{"use_weights", &walk_options::use_weights}, field{"p", &walk_options::p},
      field{"q", &walk_options::q}, field{"seed", &walk_options::seed});
  add("sample_negatives", negative_options(), field{"count", &negative_options::count},
      field{"seed", &negative_options::seed});
  add("recent_events", recent_options(), field{"k", &recent_options::k},
      field{"inclusive", &recent_options::inclusive},
      field{"direction", &recent_options::direction});
  add("temporal_walks", temporal_walk_options(), field{"steps", &temporal_walk_options::steps},
      field{"backward", &temporal_walk_options::backward},
      field{"inclusive", &temporal_walk_options::inclusive},
      field{"seed", &temporal_walk_options::seed});
  add("event_features", feature_options(), field{"max_cycle", &feature_options::max_cycle});
}

}  // namespace vespid::python
