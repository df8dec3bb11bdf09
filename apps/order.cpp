#include <algorithm>

#include <vespid/algorithms/topological_order.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

/// Each generation must be just what the arcs into the vertex call for.
void verify_generations(const topological_result& found, const edge_list& edges) {
  const std::vector<std::uint32_t> generation = found.generation.to_host();
  std::vector<std::uint32_t> least(generation.size());
  for (std::size_t e = 0; e < edges.sources.size(); ++e) {
    least[edges.targets[e]] = std::max(least[edges.targets[e]], generation[edges.sources[e]] + 1);
  }
  const std::vector<vertex_id> order = found.order.to_host();
  for (const vertex_id v : order) confirm(generation[v] == least[v], "generations");
  confirm(std::ranges::is_sorted(order, {}, [&](vertex_id v) { return generation[v]; }), "orders");
}

void run_order(const arguments& given, graph_backend& backend) {
  analysis job(given, backend, true);
  job.build();
  const auto found = job.timed("order", [&] { return topological_order(job.graph()); });
  std::vector<std::uint32_t> place(job.graph().id_bound());
  for (std::uint32_t i = 0; const vertex_id v : found.order.to_host()) place[v] = i++;
  job.report({{"generations", found.generations}},
             {{{"order", "order", place}, {"generation", "generation", found.generation}}},
             [&](const edge_list& edges) { verify_generations(found, edges); });
}

}  // namespace

command order_command() {
  return {.name = "order",
          .operands = {"FILE"},
          .summary = "Order the vertices so that every arc leads forwards",
          .description =
              "A topological order; a cycle is an error that names one of its edges. Rows are arcs "
              "unless the\n"
              "file says otherwise. -o writes each vertex's place, from 0, and its generation: the "
              "arcs of\n"
              "the longest path that ends there.\n",
          .examples = "  vespid order tasks.csv -o plan.csv\n",
          .groups = {reading_options(), result_options(), machine_options()},
          .run = run_order};
}

}  // namespace vespid::app
