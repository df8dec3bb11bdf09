// The tracker `cluster`, with the spectral method.
#include <algorithm>
#include <utility>

#include <vespid/algorithms/mining/spectral.hpp>
#include <vespid/algorithms/modularity.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/streams/tracker.hpp>

namespace vespid::trackers {
namespace {

// The method gives a community only to a vertex with an edge of some weight.
vertex_id vertices_with_edges(const graph& g, bool use_weights) {
  const edge_list edges = export_graph(g).edges;
  std::vector<bool> has_edge(edges.num_vertices);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    if (use_weights && detail::weight_at(edges, i) == 0) continue;
    has_edge[edges.sources[i]] = has_edge[edges.targets[i]] = true;
  }
  return static_cast<vertex_id>(std::ranges::count(has_edge, true));
}

class spectral_tracker final : public tracker {
 public:
  explicit spectral_tracker(const named_options& given) {
    if (given.has("resolution")) {
      throw bad_option(compose("{} is for the Leiden method", option("resolution")));
    }
    if (!given.has("clusters")) {
      throw bad_option(compose("the spectral method needs {}", option("clusters", "K")));
    }
    options_.clusters = given.count("clusters").value_or(0);
    options_.seed = given.whole_number("seed").value_or(options_.seed);
    options_.max_iterations = given.count(given.has("iterations") ? "iterations" : "max_iterations")
                                  .value_or(options_.max_iterations);
    options_.use_weights = given.flag("use_weights").value_or(true);
  }

  void update(const tracked_graph& g, const changes& /*made*/) override {
    const graph& edges = g.backend.local();
    found_ =
        g.keeps_changing ? split_as_far_as_possible(edges) : spectral_clustering(edges, options_);
    // A vertex without a community has no weight, and so changes none that it is counted in.
    std::vector<vertex_id> counted = found_.community.to_host();
    std::ranges::replace(counted, no_vertex, vertex_id{0});
    modularity_ = modularity(edges, counted, {.use_weights = options_.use_weights});
  }

  facts summarize(const tracked_graph& /*g*/) override {
    if (!found_.converged && !std::exchange(told_of_convergence_, true)) {
      notify(compose("it has not converged; {} allows more", option("iterations")));
    }
    if (found_.small_components > 0 && !std::exchange(told_of_components_, true)) {
      notify(compose(
          "components too small for a cluster of their own went whole to the smallest clusters: {}",
          found_.small_components));
    }
    return {{"communities", found_.count},
            {"modularity", modularity_},
            {"iterations", found_.iterations},
            {"converged", found_.converged}};
  }

  [[nodiscard]] result_table result() const override {
    return {.columns = {{"community", "community", found_.community}},
            .details = {{"count", found_.count},
                        {"modularity", modularity_},
                        {"iterations", found_.iterations}}};
  }

 private:
  // A changing graph may have too few vertices for a while, and then has a cluster for each.
  [[nodiscard]] spectral_result split_as_far_as_possible(const graph& g) const try {
    return spectral_clustering(g, options_);
  } catch (const invalid_input&) {
    spectral_options fewer = options_;
    fewer.clusters = vertices_with_edges(g, options_.use_weights);
    if (fewer.clusters >= options_.clusters) throw;
    if (fewer.clusters > 0) return spectral_clustering(g, fewer);
    return {.community = {g.device(), std::vector(g.id_bound(), no_vertex)}, .converged = true};
  }

  spectral_options options_;
  spectral_result found_;
  double modularity_ = 0;
  bool told_of_convergence_ = false;
  bool told_of_components_ = false;
};

}  // namespace

std::unique_ptr<tracker> make_spectral(const named_options& given) {
  return make_tracker<spectral_tracker>(given);
}

}  // namespace vespid::trackers
