#include <unordered_map>

#include <vespid/algorithms/incremental/communities.hpp>

#include "commands.hpp"
#include "support/kept_result.hpp"
#include "support/settings.hpp"
#include "support/verify.hpp"
#include "support/weights.hpp"

namespace vespid::app {
namespace {

std::vector<vertex_id> without_gaps(std::vector<vertex_id> community) {
  std::unordered_map<vertex_id, vertex_id> numbers;
  for (vertex_id& id : community) {
    if (id != no_vertex) id = numbers.try_emplace(id, numbers.size()).first->second;
  }
  return community;
}

class cluster_analysis final : public analysis {
 public:
  explicit cluster_analysis(const arguments& given) {
    options_.resolution = given.number("resolution").value_or(options_.resolution);
    options_.seed = given.whole_number("seed").value_or(options_.seed);
    const std::uint32_t most = options_.max_iterations;
    options_.max_iterations =
        static_cast<std::uint32_t>(given.whole_number("iterations", 1, most).value_or(most));
  }

  [[nodiscard]] std::string_view name() const override { return "cluster"; }
  [[nodiscard]] bool uses_weights() const override { return true; }

  void prepare(const graph& /*g*/, const vertex_labels& labels) override { labels_ = &labels; }

  void run(const graph& g) override {
    naming_bad_weights(g, *labels_, "clustering", [&] { result_ = leiden(g, options_); });
  }

  void follow(const graph& g, const changes& made) override {
    naming_bad_weights(g, *labels_, "clustering",
                       [&] { result_.follow(g, made, options_, saved_); });
  }

  facts summarize(const graph& /*g*/, const vertex_labels& /*labels*/) override {
    return {{"communities", result_->count}, {"modularity", result_->modularity}};
  }

  void fetch() override { community_ = result_->community.to_host(); }

  void save(replay_notes& notes) const override {
    const std::vector<vertex_id> ids = result_->community.to_host();
    notes["communities"].assign(reinterpret_cast<const char*>(ids.data()),
                                ids.size() * sizeof(vertex_id));
  }

  void restore(const replay_notes& notes) override {
    const auto found = notes.find("communities");
    if (found == notes.end()) return;
    saved_.resize(found->second.size() / sizeof(vertex_id));
    found->second.copy(reinterpret_cast<char*>(saved_.data()), saved_.size() * sizeof(vertex_id));
  }

  void verify(const graph& /*g*/, const edge_list& edges) const override {
    verify_communities(edges, result_.is_incremental() ? without_gaps(community_) : community_,
                       result_->count, options_.resolution, result_->modularity);
  }
  [[nodiscard]] std::string_view column_name() const override { return "community"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& /*labels*/) const override {
    return community_[v] == no_vertex ? "" : std::to_string(community_[v]);
  }

 private:
  leiden_options options_;
  const vertex_labels* labels_ = nullptr;
  kept_result<incremental::communities> result_;
  std::vector<vertex_id> community_;
  std::vector<vertex_id> saved_;
};

}  // namespace

std::unique_ptr<analysis> make_cluster(const arguments& given) {
  const std::string method = given.text("method").value_or("leiden");
  if (method == "spectral") return make_spectral(given);
  if (method != "leiden") given.refuse("method", "leiden or spectral");
  if (given.has("clusters")) throw usage_error("--clusters needs --method spectral");
  return std::make_unique<cluster_analysis>(given);
}

option_group cluster_option_group() {
  return {"Clustering",
          {{"method", "NAME", "leiden (the default) or spectral"},
           {"clusters", "K", "For the spectral method: how many communities"},
           {"resolution", "R", "Higher gives smaller communities (default: 1)"},
           {"iterations", "N", "Stop after N iterations (default: when the result is stable)"}}};
}

command cluster_command() {
  return {
      .name = "cluster",
      .operands = {"FILE"},
      .summary = "Find communities, by the Leiden or the spectral method",
      .description =
          "Splits the vertices into connected communities with many edges inside and few between.\n"
          "Modularity says how well: about 0 is no better than chance, and 1 is the most. Weights\n"
          "and directions count. -o writes each vertex's community, numbered from 0.\n"
          "The spectral method makes as many as you ask for, which need not be connected.\n",
      .examples =
          "  vespid cluster mesh.graph -o communities.csv\n"
          "  vespid cluster ratings.csv --unweighted --resolution 2 --seed 7\n"
          "  vespid cluster mesh.graph --method spectral --clusters 8\n",
      .groups = {cluster_option_group(), reading_options(), result_options(), machine_options()},
      .run = [](const arguments& given) { analyse_file(given, make_cluster(given)); }};
}

}  // namespace vespid::app
