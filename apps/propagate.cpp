#include <algorithm>
#include <map>

#include <vespid/algorithms/label_propagation.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

void vote(const plain_graph& arcs, std::vector<vertex_id>& label) {
  std::vector<std::map<vertex_id, std::uint64_t>> votes(arcs.size());
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    for (const auto [v, weight] : arcs[u]) {
      if (u == v) continue;
      ++votes[u][label[v]];
      ++votes[v][label[u]];
    }
  }
  const auto count_of = [](const auto& entry) { return entry.second; };
  for (vertex_id v = 0; v < arcs.size(); ++v) {
    if (!votes[v].empty()) label[v] = std::ranges::max_element(votes[v], {}, count_of)->first;
  }
}

void run_propagate(const arguments& given, graph_backend& backend) {
  label_propagation_options options;
  options.max_iterations = given.count("max_iterations").value_or(options.max_iterations);
  analysis job(given, backend);
  job.build();
  const auto found =
      job.timed("propagate", [&] { return label_propagation(job.graph(), options); });
  const auto verify = [&](const edge_list& edges) {
    const plain_graph arcs = arcs_of(edges);
    std::vector<vertex_id> expected(arcs.size());
    for (vertex_id v = 0; v < arcs.size(); ++v) expected[v] = backend.has_vertex(v) ? v : no_vertex;
    for (std::uint32_t i = 0; i < found.iterations; ++i) vote(arcs, expected);
    confirm(found.label.to_host() == expected, "labels");
  };
  facts summary = convergence_facts(found.iterations, found.converged,
                                    "--max-iterations allows more, but labels can swap for ever");
  summary.emplace_back("communities", found.count);
  job.report(summary, {{{"label", "label", found.label, result_column::meaning::vertex}}}, verify);
}

}  // namespace

command propagate_command() {
  const option_group own{"Propagation",
                         {{"max_iterations", "N", "Stop after N iterations",
                           label_propagation_options().max_iterations}}};
  return {.name = "propagate",
          .operands = {"FILE"},
          .summary = "Find communities, by label propagation",
          .description =
              "Each vertex starts with its own id as its label, and all then take the one that is "
              "most\n"
              "frequent among their neighbours, again and again. -o writes each vertex's label.\n",
          .examples = "  vespid propagate social.graph --max-iterations 10 -o labels.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_propagate};
}

}  // namespace vespid::app
