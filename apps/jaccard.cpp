#include <algorithm>

#include <vespid/algorithms/jaccard.hpp>
#include <vespid/datasets/vertex_files.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

double plain_jaccard(const std::vector<plain_arc>& first, const std::vector<plain_arc>& second) {
  std::vector<plain_arc> either;
  std::ranges::set_union(first, second, std::back_inserter(either), {}, &plain_arc::target,
                         &plain_arc::target);
  const auto shared = static_cast<double>(first.size() + second.size() - either.size());
  return shared == 0 ? 0 : shared / static_cast<double>(either.size());
}

void run_jaccard(const arguments& given, graph_backend& backend) {
  analysis job(given, backend);
  job.build();
  const std::optional<std::string> file = given.text("pairs");
  const edge_list pairs =
      file ? read_vertex_pairs(*file, job.labels()) : export_graph(job.graph()).edges;
  const std::vector<double> similarity =
      job.timed("jaccard", [&] { return jaccard(job.graph(), pairs.sources, pairs.targets); })
          .to_host();
  double mean = 0;
  double greatest = 0;
  for (const double value : similarity) {
    mean += value / static_cast<double>(similarity.size());
    greatest = std::max(greatest, value);
  }
  const auto verify = [&](const edge_list& edges) {
    const plain_graph arcs = arcs_of(edges);
    for (std::size_t i = 0; i < similarity.size(); ++i) {
      confirm(similarity[i] == plain_jaccard(arcs[pairs.sources[i]], arcs[pairs.targets[i]]),
              "similarities");
    }
  };
  job.report({{"pairs", std::uint64_t{similarity.size()}},
              {"average_similarity", mean},
              {"max_similarity", greatest}},
             {.columns = {{"jaccard", "jaccard", similarity}},
              .pairs = vertex_pairs{pairs.sources, pairs.targets}},
             verify);
}

}  // namespace

command jaccard_command() {
  const option_group own{
      "Jaccard", {{"pairs", "FILE", "Rows of two vertices (default: the ends of every edge)"}}};
  return {.name = "jaccard",
          .operands = {"FILE"},
          .summary = "Measure how alike the neighbours of pairs of vertices are",
          .description =
              "Jaccard similarity: the neighbours that two vertices share, over those that either "
              "has.\n"
              "-o writes a row a pair.\n",
          .examples = "  vespid jaccard friends.csv --pairs candidates.csv -o scores.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_jaccard};
}

}  // namespace vespid::app
