// The commands whose result is a leading eigenvector.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <vespid/algorithms/eigenvector.hpp>
#include <vespid/algorithms/hits.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

template <class Options>
option_group iteration_options(std::string_view title) {
  return {title,
          {{"tolerance", "T", "Stop once the values miss their equation by this part at most",
            Options().tolerance},
           {"max_iterations", "N", "Give up after N iterations", Options().max_iterations},
           top_option}};
}

template <class Options>
Options iteration_options_from(const arguments& given) {
  Options options;
  options.tolerance = given.number("tolerance").value_or(options.tolerance);
  options.max_iterations = given.count("max_iterations").value_or(options.max_iterations);
  return options;
}

/// `product` must be in proportion to `values`, none of which may be negative.
void confirm_proportion(const std::vector<double>& values, const std::vector<double>& product,
                        double tolerance, std::string_view what) {
  const auto length = [](const std::vector<double>& x) {
    return std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
  };
  confirm(std::ranges::none_of(values, [](double value) { return value < 0; }), what);
  const double product_length = length(product);
  if (product_length == 0) return;
  const double values_length = length(values);
  std::vector<double> difference(values.size());
  for (std::size_t v = 0; v < values.size(); ++v) {
    difference[v] = values[v] / values_length - product[v] / product_length;
  }
  confirm(length(difference) <= 2 * tolerance + 1e-12, what);
}

void run_eigenvector(const arguments& given, graph_backend& backend) {
  const auto options = iteration_options_from<eigenvector_options>(given);
  analysis job(given, backend);
  job.build();
  const auto found =
      job.timed("eigenvector", [&] { return eigenvector_centrality(job.graph(), options); });
  facts summary = convergence_facts(found.iterations, found.converged, "raise --max-iterations");
  append(summary, {{"eigenvalue", found.eigenvalue}, job.top(found.centrality)});
  job.report(summary, {{{"centrality", "eigenvector", found.centrality}}},
             [&](const edge_list& edges) {
               const std::vector<double> x = found.centrality.to_host();
               confirm_proportion(x, plain_product(arcs_of(edges), x, true), options.tolerance,
                                  "centralities");
             });
}

void run_hits(const arguments& given, graph_backend& backend) {
  const auto options = iteration_options_from<hits_options>(given);
  analysis job(given, backend, true);
  job.build();
  const auto found = job.timed("hits", [&] { return hits(job.graph(), options); });
  facts summary = convergence_facts(found.iterations, found.converged, "raise --max-iterations");
  append(summary,
         {{"hubs", job.top(found.hub).value}, {"authorities", job.top(found.authority).value}});
  const auto verify = [&](const edge_list& edges) {
    const plain_graph arcs = arcs_of(edges);
    const std::vector<double> hub = found.hub.to_host();
    const std::vector<double> authority = found.authority.to_host();
    confirm_proportion(hub, plain_product(arcs, authority, false), options.tolerance, "hubs");
    confirm_proportion(authority, plain_product(arcs, hub, true), options.tolerance, "authorities");
  };
  job.report(summary, {{{"hub", "hub", found.hub}, {"authority", "authority", found.authority}}},
             verify);
}

}  // namespace

command eigenvector_command() {
  return {.name = "eigenvector",
          .operands = {"FILE"},
          .summary = "Rank the vertices by the ranks of their neighbours",
          .description =
              "Eigenvector centrality: each value is in proportion to the weighted sum of the "
              "values whose\n"
              "edges enter the vertex. Prints the best vertices; -o writes every value.\n",
          .examples = "  vespid eigenvector friends.csv --top 20\n",
          .groups = {iteration_options<eigenvector_options>("Eigenvector"), reading_options(),
                     result_options(), machine_options()},
          .run = run_eigenvector};
}

command hits_command() {
  return {.name = "hits",
          .operands = {"FILE"},
          .summary = "Rank the vertices as hubs and as authorities",
          .description =
              "HITS: a good hub has arcs to good authorities, and the other way round. Rows are "
              "arcs unless\n"
              "the file says otherwise. Prints the best of each; -o writes both values.\n",
          .examples = "  vespid hits links.txt -o scores.csv\n",
          .groups = {iteration_options<hits_options>("HITS"), reading_options(), result_options(),
                     machine_options()},
          .run = run_hits};
}

}  // namespace vespid::app
