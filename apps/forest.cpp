#include <algorithm>
#include <numeric>

#include <vespid/algorithms/spanning_forest.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

/// Kruskal's method. The edges are in order, so ties fall as they do in the library.
std::vector<std::size_t> kruskal(const edge_list& edges, bool heaviest) {
  std::vector<std::pair<double, std::size_t>> by_cost;
  by_cost.reserve(edges.sources.size());
  for (std::size_t e = 0; e < edges.sources.size(); ++e) {
    by_cost.emplace_back((heaviest ? -1 : 1) * weight_of(edges, e).value_or(1), e);
  }
  std::ranges::sort(by_cost);
  std::vector<vertex_id> parent(edges.num_vertices);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](vertex_id v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
  };
  std::vector<std::size_t> taken;
  for (const auto& [cost, e] : by_cost) {
    const vertex_id first = root(edges.sources[e]);
    const vertex_id second = root(edges.targets[e]);
    if (first == second) continue;
    parent[first] = second;
    taken.push_back(e);
  }
  std::ranges::sort(taken);
  return taken;
}

std::vector<double> weights_on_host(const edge_table& edges) {
  if (const auto* wide = std::get_if<device_array<double>>(&edges.weights)) return wide->to_host();
  const auto* narrow = std::get_if<device_array<float>>(&edges.weights);
  const std::vector<float> values =
      narrow != nullptr ? narrow->to_host() : std::vector<float>(edges.size(), 1);
  return {values.begin(), values.end()};
}

void run_forest(const arguments& given, graph_backend& backend) {
  const spanning_forest_options options{.maximum = given.has("maximum")};
  analysis job(given, backend);
  job.build(options.maximum ? weight_meaning::strengths : weight_meaning::lengths);
  const auto found = job.timed("forest", [&] { return spanning_forest(job.graph(), options); });
  const std::vector<vertex_id> sources = found.edges.sources.to_host();
  const std::vector<vertex_id> targets = found.edges.targets.to_host();
  const std::vector<double> weights = weights_on_host(found.edges);
  const auto verify = [&](const edge_list& edges) {
    const std::vector<std::size_t> taken = kruskal(edges, options.maximum);
    confirm(taken.size() == sources.size(), "forests");
    for (std::size_t i = 0; i < taken.size(); ++i) {
      confirm(edges.sources[taken[i]] == sources[i] && edges.targets[taken[i]] == targets[i],
              "forests");
    }
  };
  const bool is_attribute = holds_graph_and_results(given.text("output").value_or(""));
  job.report({{"trees", found.trees},
              {"forest_edges", std::uint64_t{sources.size()}},
              {"weight", found.weight}},
             {.columns = {{"weight", is_attribute ? "forest_weight" : "weight", weights}},
              .pairs = vertex_pairs{sources, targets}},
             verify);
}

}  // namespace

command forest_command() {
  const option_group own{"Forest", {{"maximum", "", "Take the heaviest edges instead"}}};
  return {.name = "forest",
          .operands = {"FILE"},
          .summary = "Find the lightest edges that keep a graph connected",
          .description =
              "A minimum spanning forest, with directions ignored. Prints its weight; -o writes "
              "its edges.\n",
          .examples = "  vespid forest cables.csv -o tree.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_forest};
}

}  // namespace vespid::app
