#include <algorithm>
#include <cmath>

#include <vespid/algorithms/katz.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

void verify_katz(const katz_result& found, double tolerance, const std::vector<double>& present,
                 const plain_graph& arcs) {
  const std::vector<double> scores = found.centrality.to_host();
  const auto step = [&](std::span<const double> from) {
    std::vector<double> next = plain_product(arcs, from, true);
    for (vertex_id v = 0; v < next.size(); ++v) next[v] = found.alpha * next[v] + present[v];
    return next;
  };
  // The values either solve the equation, or are the sum of the walks that were counted.
  const auto is_settled = [&](double value, double next) {
    return std::abs(next - value) <= (tolerance + 1e-12) * value;
  };
  if (found.converged && std::ranges::equal(scores, step(scores), is_settled)) return;
  std::vector<double> x = present;
  for (std::uint32_t i = 0; i < found.iterations; ++i) x = step(x);
  confirm_close(scores, x, 1e-9, "centralities");
}

void run_katz(const arguments& given, graph_backend& backend) {
  katz_options options{.alpha = given.number("alpha")};
  options.tolerance = given.number("tolerance").value_or(options.tolerance);
  options.max_iterations = given.count("max_iterations").value_or(options.max_iterations);
  analysis job(given, backend);
  job.build();
  const katz_result found = job.timed("katz", [&] { return katz(job.graph(), options); });
  facts summary = convergence_facts(found.iterations, found.converged,
                                    "lower --alpha, or raise --max-iterations");
  append(summary, {{"alpha", found.alpha}, job.top(found.centrality)});
  job.report(summary, {{{"centrality", "katz", found.centrality}}}, [&](const edge_list& edges) {
    verify_katz(found, options.tolerance, presence_in(backend), arcs_of(edges));
  });
}

}  // namespace

command katz_command() {
  const option_group own{
      "Katz",
      {{"alpha", "A",
        "Default: 1 / (1 + the greatest weight that enters a vertex), or less if need be"},
       {"tolerance", "T", "Stop once the sum grows by no more than this part",
        katz_options().tolerance},
       {"max_iterations", "N", "Give up after N iterations", katz_options().max_iterations},
       top_option}};
  return {.name = "katz",
          .operands = {"FILE"},
          .summary = "Rank the vertices by the walks that end at them",
          .description =
              "Katz centrality: a walk of k edges counts alpha^k times the product of its weights. "
              "Prints\n"
              "the best vertices; -o writes every value.\n",
          .examples = "  vespid katz citations.txt --directed --alpha 0.01\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_katz};
}

}  // namespace vespid::app
