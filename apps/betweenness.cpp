#include <algorithm>
#include <cmath>
#include <map>

#include <vespid/algorithms/betweenness.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

struct plain_betweenness {
  std::vector<double> of_vertex;
  std::map<std::pair<vertex_id, vertex_id>, double> of_edge;
};

void add_dependencies(const plain_graph& arcs, bool directed, vertex_id source, double scale,
                      plain_betweenness& sums) {
  const std::vector<double> distance = dijkstra(arcs, source);
  std::vector<vertex_id> order;
  for (vertex_id v = 0; v < arcs.size(); ++v) {
    if (!std::isinf(distance[v])) order.push_back(v);
  }
  std::ranges::sort(order, {}, [&](vertex_id v) { return distance[v]; });
  std::vector<long double> paths(arcs.size());
  std::vector<long double> dependency(arcs.size());
  paths[source] = 1;
  for (const vertex_id u : order) {
    for (const auto [v, weight] : arcs[u]) {
      if (u != v && distance[u] + weight == distance[v]) paths[v] += paths[u];
    }
  }
  std::ranges::reverse(order);
  for (const vertex_id u : order) {
    for (const auto [v, weight] : arcs[u]) {
      if (u == v || distance[u] + weight != distance[v]) continue;
      const long double share = paths[u] / paths[v] * (1 + dependency[v]);
      dependency[u] += share;
      const bool is_turned = !directed && v < u;
      sums.of_edge[{is_turned ? v : u, is_turned ? u : v}] += scale * static_cast<double>(share);
    }
    if (u != source) sums.of_vertex[u] += scale * static_cast<double>(dependency[u]);
  }
}

plain_betweenness from_sources(const graph& g, edge_list edges, bool use_weights,
                               const std::vector<vertex_id>& sources) {
  if (!use_weights) edges.weights = {};
  const plain_graph arcs = arcs_of(edges);
  const double scale = g.num_vertices() / static_cast<double>(sources.size());
  plain_betweenness sums{std::vector<double>(arcs.size())};
  for (const vertex_id source : sources) {
    add_dependencies(arcs, g.directed(), source, g.directed() ? scale : scale / 2, sums);
  }
  return sums;
}

void report_vertices(analysis& job, const betweenness_options& options) {
  const auto found = job.timed("betweenness", [&] { return betweenness(job.graph(), options); });
  job.report({{"sources", std::uint64_t{found.sources.size()}}, job.top(found.centrality)},
             {{{"centrality", "betweenness", found.centrality}}}, [&](const edge_list& edges) {
               const auto sums =
                   from_sources(job.graph(), edges, options.use_weights, found.sources);
               confirm_close(found.centrality.to_host(), sums.of_vertex, 1e-9, "centralities");
             });
}

void report_edges(analysis& job, const betweenness_options& options, std::uint64_t listed) {
  const auto found =
      job.timed("betweenness", [&] { return edge_betweenness(job.graph(), options); });
  const std::vector<vertex_id> sources = found.sources.to_host();
  const std::vector<vertex_id> targets = found.targets.to_host();
  const std::vector<double> centrality = found.centrality.to_host();
  std::vector<std::pair<double, std::size_t>> best(centrality.size());
  for (std::size_t e = 0; e < best.size(); ++e) best[e] = {-centrality[e], e};
  listed = std::min<std::uint64_t>(listed, best.size());
  std::ranges::partial_sort(best, best.begin() + static_cast<std::ptrdiff_t>(listed));
  fact_list top;
  for (const auto& [negated, e] : std::span(best).first(listed)) {
    top.push_back({{"source", job.label(sources[e])},
                   {"target", job.label(targets[e])},
                   {"value", centrality[e]}});
  }
  const auto verify = [&](const edge_list& edges) {
    auto sums = from_sources(job.graph(), edges, options.use_weights, found.searched);
    std::vector<double> expected(edges.sources.size());
    for (std::size_t e = 0; e < expected.size(); ++e) {
      expected[e] = sums.of_edge[{edges.sources[e], edges.targets[e]}];
    }
    confirm_close(centrality, expected, 1e-9, "centralities");
  };
  job.report({{"sources", std::uint64_t{found.searched.size()}}, {"top", top}},
             {.columns = {{"centrality", "betweenness", centrality}},
              .pairs = vertex_pairs{sources, targets}},
             verify);
}

void run_betweenness(const arguments& given, graph_backend& backend) {
  betweenness_options options{.samples = given.count("samples"),
                              .use_weights = given.has("weighted")};
  options.seed = given.whole_number("seed").value_or(options.seed);
  given.refuse_together("weighted", "unweighted");
  analysis job(given, backend);
  job.build(options.use_weights ? weight_meaning::lengths : weight_meaning::strengths);
  if (!given.has("edges")) return report_vertices(job, options);
  report_edges(job, options, given.whole_number("top").value_or(default_top));
}

}  // namespace

command betweenness_command() {
  const option_group own{"Betweenness",
                         {{"samples", "N", "Estimate from N random sources"},
                          {"weighted", "", "Measure paths by their weights, and not in edges"},
                          {"edges", "", "Rank the edges instead"},
                          top_option}};
  return {.name = "betweenness",
          .operands = {"FILE"},
          .summary = "Rank the vertices by the shortest paths through them",
          .description =
              "Betweenness centrality. The exact values take a search from every vertex, so a "
              "large graph\n"
              "wants --samples. Prints the best vertices; -o writes every value.\n",
          .examples =
              "  vespid betweenness power.graph\n"
              "  vespid betweenness roads.gr --samples 256 --seed 7 -o busy.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_betweenness};
}

}  // namespace vespid::app
