#include <cmath>
#include <limits>
#include <queue>

#include <vespid/algorithms/detail/summaries.hpp>
#include <vespid/algorithms/incremental/shortest_paths.hpp>
#include <vespid/datasets/detail/text/row.hpp>
#include <vespid/parallel/error.hpp>

#include "commands.hpp"
#include "support/kept_result.hpp"
#include "support/plain_graph.hpp"
#include "support/scores.hpp"
#include "support/settings.hpp"
#include "support/source.hpp"
#include "support/weights.hpp"

namespace vespid::app {
namespace {

std::vector<double> dijkstra(const plain_graph& arcs, vertex_id source) {
  std::vector<double> distance(arcs.size(), std::numeric_limits<double>::infinity());
  using entry = std::pair<double, vertex_id>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> nearest;
  nearest.emplace(distance[source] = 0, source);
  while (!nearest.empty()) {
    const auto [own, u] = nearest.top();
    nearest.pop();
    if (own > distance[u]) continue;
    for (const auto [v, weight] : arcs[u]) {
      if (own + weight < distance[v]) nearest.emplace(distance[v] = own + weight, v);
    }
  }
  return distance;
}

class sssp_analysis final : public analysis {
 public:
  explicit sssp_analysis(const arguments& given)
      : source_(given),
        options_{.parents = given.has("parents")},
        unweighted_(given.has("unweighted")) {}

  [[nodiscard]] std::string_view name() const override { return "sssp"; }
  [[nodiscard]] bool uses_weights() const override { return true; }
  [[nodiscard]] bool takes_weights_for_lengths() const override { return true; }

  void check_unread_columns() const override {
    if (unweighted_) return;
    throw invalid_input(
        "a column that may be the weights was left unread; --columns names it, as in --columns "
        "src,dst,weight, and --unweighted makes every edge 1");
  }

  void check_input(const graph& g, const graph_data& data) override {
    source_.require_in(g, data.labels);
  }

  void prepare(const graph& g, const vertex_labels& labels) override {
    labels_ = &labels;
    source_.look_in(g, labels);
  }

  void run(const graph& g) override {
    if (const auto source = source_.vertex()) {
      naming_bad_weights(g, *labels_, "a shortest path",
                         [&] { result_ = home().shortest_paths(g, *source, options_); });
    }
  }

  void follow(const graph& g, const changes& made) override {
    if (const auto source = source_.vertex()) {
      naming_bad_weights(g, *labels_, "a shortest path",
                         [&] { result_.follow(g, made, *source, options_); });
    }
  }

  facts summarize(const graph& g, const vertex_labels& labels) override {
    const auto reach =
        detail::sum_up(g, [&](auto find) { return find.of_distances(result_->distance); });
    return {source_.as_fact(labels),
            {"reached", reach.vertices},
            {"max_distance", reach.farthest},
            {"sum_distance", reach.sum}};
  }

  void fetch() override {
    distance_ = result_->distance.to_host();
    parent_ = result_->parent.to_host();
  }

  void notice_unused() const override { source_.notice_if_never_seen(name()); }
  void save(replay_notes& notes) const override { source_.save(notes); }
  void restore(const replay_notes& notes) override { source_.restore(notes); }

  void verify(const graph& /*g*/, const edge_list& edges) const override {
    const auto source = source_.vertex();
    if (!source) return;
    const plain_graph arcs = arcs_of(edges);
    confirm(distance_ == dijkstra(arcs, *source), "distances");
    if (!options_.parents) return;
    // Every reached vertex must hang from the source by arcs on shortest paths.
    std::vector<vertex_id> tree{*source};
    for (std::size_t i = 0; i < tree.size(); ++i) {
      const vertex_id u = tree[i];
      for (const auto [v, weight] : arcs[u]) {
        if (v != *source && parent_[v] == u && distance_[u] + weight == distance_[v])
          tree.push_back(v);
      }
    }
    confirm(std::ssize(tree) ==
                std::ranges::count_if(distance_, [](double d) { return !std::isinf(d); }),
            "parents");
  }

  [[nodiscard]] std::string_view column_name() const override {
    return options_.parents ? "distance,parent" : "distance";
  }
  [[nodiscard]] std::string_view real_column() const override { return "distance"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& labels) const override {
    if (distance_.empty() || std::isinf(distance_[v])) return options_.parents ? "," : "";
    return number_cell(distance_[v]) +
           (options_.parents ? ',' + detail::cell_for(labels[parent_[v]]) : "");
  }

 private:
  source_choice source_;
  shortest_paths_options options_;
  bool unweighted_;
  const vertex_labels* labels_ = nullptr;
  kept_result<incremental::shortest_paths> result_;
  std::vector<double> distance_;
  std::vector<vertex_id> parent_;
};

}  // namespace

std::unique_ptr<analysis> make_sssp(const arguments& given) {
  return std::make_unique<sssp_analysis>(given);
}

command sssp_command() {
  const option_group own{
      "Search",
      {source_option, {"parents", "", "With -o, also write the vertex before each on its path"}}};
  return {.name = "sssp",
          .operands = {"FILE"},
          .summary = "Find the shortest weighted paths from a source",
          .description =
              "Shortest paths. Prints how many vertices the source reaches, and how far away they "
              "are.\n"
              "Weights must be finite and not negative; without any, each edge counts 1. -o writes "
              "each\n"
              "vertex's distance, which is empty if no path leads to it.\n",
          .examples =
              "  vespid sssp roads.gr --source 1 --parents -o routes.csv\n"
              "  vespid sssp fares.txt --columns src,dst,weight --directed\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = [](const arguments& given) { analyse_file(given, make_sssp(given)); }};
}

}  // namespace vespid::app
