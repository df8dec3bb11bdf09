// `vespid cluster --method spectral`.
#include <algorithm>
#include <utility>

#include <vespid/algorithms/mining/spectral.hpp>
#include <vespid/algorithms/modularity.hpp>
#include <vespid/parallel/error.hpp>

#include "commands.hpp"
#include "support/plain_graph.hpp"
#include "support/verify.hpp"
#include "support/weights.hpp"

namespace vespid::app {
namespace {

// The method gives a community only to a vertex with an edge of some weight.
vertex_id vertices_with_edges(const graph& g) {
  const plain_graph arcs = arcs_of(export_graph(g).edges);
  return static_cast<vertex_id>(std::ranges::count(has_weighted_edge(arcs), true));
}

class spectral_analysis final : public analysis {
 public:
  explicit spectral_analysis(const arguments& given) {
    if (given.has("resolution")) throw usage_error("--resolution is for the Leiden method");
    const auto clusters = given.whole_number("clusters", 1, no_vertex);
    if (!clusters) throw usage_error("the spectral method needs --clusters K");
    options_.clusters = static_cast<std::uint32_t>(*clusters);
    options_.seed = given.whole_number("seed").value_or(options_.seed);
    options_.max_iterations = static_cast<std::uint32_t>(
        given.whole_number("iterations", 1, no_vertex).value_or(options_.max_iterations));
  }

  [[nodiscard]] std::string_view name() const override { return "cluster"; }
  [[nodiscard]] bool uses_weights() const override { return true; }

  void prepare(const graph& /*g*/, const vertex_labels& labels) override { labels_ = &labels; }

  void run(const graph& g) override { split(g, options_.clusters); }

  // A changing graph may have too few vertices for a while, and then has a cluster for each.
  void follow(const graph& g, const changes& /*made*/) override {
    try {
      run(g);
    } catch (const invalid_input&) {
      const vertex_id most = vertices_with_edges(g);
      if (most >= options_.clusters) throw;
      if (most > 0) return split(g, most);
      result_ = {.community = {g.device(), std::vector(g.id_bound(), no_vertex)},
                 .converged = true};
    }
  }

  facts summarize(const graph& g, const vertex_labels& /*labels*/) override {
    if (!result_.converged && !std::exchange(told_of_convergence_, true)) {
      print_notice("it has not converged; --iterations allows more");
    }
    if (result_.small_components > 0 && !std::exchange(told_of_components_, true)) {
      print_notice(
          "components too small for a cluster of their own went whole to the smallest "
          "clusters: " +
          std::to_string(result_.small_components));
    }
    community_ = result_.community.to_host();
    // A vertex without a community has no weight, and so changes none that it is counted in.
    std::vector<vertex_id> counted = community_;
    std::ranges::replace(counted, no_vertex, vertex_id{0});
    modularity_ = modularity(g, counted);
    return {{"communities", result_.count},
            {"modularity", modularity_},
            {"iterations", result_.iterations},
            {"converged", result_.converged}};
  }

  void verify(const graph& /*g*/, const edge_list& edges) const override {
    verify_partition(edges, community_, result_.count, modularity_);
  }
  [[nodiscard]] std::string_view column_name() const override { return "community"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& /*labels*/) const override {
    return community_[v] == no_vertex ? "" : std::to_string(community_[v]);
  }

 private:
  void split(const graph& g, std::uint32_t clusters) {
    spectral_options options = options_;
    options.clusters = clusters;
    naming_bad_weights(g, *labels_, "clustering",
                       [&] { result_ = spectral_clustering(g, options); });
  }

  spectral_options options_;
  const vertex_labels* labels_ = nullptr;
  spectral_result result_;
  std::vector<vertex_id> community_;
  double modularity_ = 0;
  bool told_of_convergence_ = false;
  bool told_of_components_ = false;
};

}  // namespace

std::unique_ptr<analysis> make_spectral(const arguments& given) {
  return std::make_unique<spectral_analysis>(given);
}

}  // namespace vespid::app
