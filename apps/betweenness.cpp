#include <vespid/algorithms/betweenness.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

void add_dependencies(const plain_graph& arcs, vertex_id source, double scale,
                      std::vector<double>& centrality) {
  struct visit {
    std::int64_t depth = -1;
    long double paths = 0;
    long double dependency = 0;
  };
  std::vector<visit> at(arcs.size());
  at[source] = {.depth = 0, .paths = 1};
  std::vector<vertex_id> order{source};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const visit& own = at[order[i]];
    for (const auto [v, weight] : arcs[order[i]]) {
      if (at[v].depth < 0) at[order.emplace_back(v)].depth = own.depth + 1;
      if (at[v].depth == own.depth + 1) at[v].paths += own.paths;
    }
  }
  for (std::size_t i = order.size() - 1; i > 0; --i) {
    visit& own = at[order[i]];
    for (const auto [v, weight] : arcs[order[i]]) {
      if (at[v].depth == own.depth + 1)
        own.dependency += own.paths / at[v].paths * (1 + at[v].dependency);
    }
    centrality[order[i]] += scale * static_cast<double>(own.dependency);
  }
}

void verify_betweenness(const betweenness_result& found, const graph& g, const plain_graph& arcs) {
  const double scale = g.num_vertices() / static_cast<double>(found.sources.size());
  std::vector<double> expected(arcs.size());
  for (const vertex_id source : found.sources) {
    add_dependencies(arcs, source, g.directed() ? scale : scale / 2, expected);
  }
  confirm_close(found.centrality.to_host(), expected, 1e-9, "centralities");
}

void run_betweenness(const arguments& given, graph_backend& backend) {
  const betweenness_options options{.samples = given.count("samples"),
                                    .seed = given.whole_number("seed").value_or(0)};
  analysis job(given, backend);
  job.build();
  const auto found = job.timed("betweenness", [&] { return betweenness(job.graph(), options); });
  job.report({{"sources", std::uint64_t{found.sources.size()}}, job.top(found.centrality)},
             {{{"centrality", "betweenness", found.centrality}}}, [&](const edge_list& edges) {
               verify_betweenness(found, job.graph(), arcs_of(edges));
             });
}

}  // namespace

command betweenness_command() {
  const option_group own{"Betweenness",
                         {{"samples", "N", "Estimate from N random sources"}, top_option}};
  return {
      .name = "betweenness",
      .operands = {"FILE"},
      .summary = "Rank the vertices by the shortest paths through them",
      .description =
          "Betweenness centrality; weights are ignored. The exact values take a search from every\n"
          "vertex, so a large graph wants --samples. Prints the best vertices; -o writes every "
          "value.\n",
      .examples =
          "  vespid betweenness power.graph\n"
          "  vespid betweenness roads.gr --samples 256 --seed 7 -o busy.csv\n",
      .groups = {own, reading_options(), result_options(), machine_options()},
      .run = run_betweenness};
}

}  // namespace vespid::app
