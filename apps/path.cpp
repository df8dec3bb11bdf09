#include <algorithm>
#include <cmath>
#include <numeric>

#include <vespid/algorithms/path.hpp>
#include <vespid/streams/detail/search_tracker.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

vertex_id end_named(const arguments& given, std::string_view name, const vertex_labels& labels) {
  const std::vector<vertex_id> named = vertices_named(given, name, labels).value();
  if (named.size() != 1) given.refuse(name, "one id");
  return named.front();
}

void verify_path(std::span<const vertex_id> path, double length, vertex_id source, vertex_id target,
                 const plain_graph& arcs) {
  confirm(length == dijkstra(arcs, source)[target] && path.empty() == std::isinf(length),
          "lengths");
  if (path.empty()) return;
  double walked = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const auto step = std::ranges::find(arcs[path[i - 1]], path[i], &plain_arc::target);
    confirm(step != arcs[path[i - 1]].end(), "paths");
    walked += step->weight;
  }
  confirm(path.front() == source && path.back() == target && walked == length, "paths");
}

void run_path(const arguments& given, graph_backend& backend) {
  if (!given.has("source") || !given.has("target")) {
    throw bad_option("--source and --target must name the two ends");
  }
  path_options options;
  options.direction = given.direction().value_or(options.direction);
  analysis job(given, backend);
  job.build(weight_meaning::lengths);
  const vertex_id source = end_named(given, "source", job.labels());
  const vertex_id target = end_named(given, "target", job.labels());
  const path_result found =
      job.timed("path", [&] { return shortest_path(job.graph(), source, target, options); });

  const std::vector<vertex_id> path = found.vertices.to_host();
  std::vector<std::uint32_t> steps(std::max<std::size_t>(path.size(), 1) - 1);
  std::iota(steps.begin(), steps.end(), 1);
  fact_list listed;
  for (const vertex_id v : path) listed.push_back({{"vertex", job.label(v)}});
  facts summary{{"reached", !path.empty()}};
  if (!path.empty()) {
    append(summary,
           {{"length", found.length}, {"hops", std::uint64_t{steps.size()}}, {"path", listed}});
  }
  job.report(summary,
             {.columns = {{"step", "step", steps}},
              .pairs = vertex_pairs{std::span(path).first(steps.size()),
                                    std::span(path).last(steps.size())}},
             [&](const edge_list& edges) {
               verify_path(path, found.length, source, target, arcs_of(edges, options.direction));
             });
}

}  // namespace

command path_command() {
  const option_group own{"Path",
                         {{"source", "ID", "Where it starts, in the file's own ids"},
                          {"target", "ID", "Where it ends"},
                          detail::direction_option}};
  return {.name = "path",
          .operands = {"FILE"},
          .summary = "Find the shortest path between two vertices",
          .description =
              "Prints the path and its length. Weights must be finite and not negative; without "
              "any, each\n"
              "edge counts 1. -o writes a row for each step.\n",
          .examples =
              "  vespid path roads.gr --source 1 --target 900\n"
              "  vespid path friends.csv --source ann --target zoe --unweighted\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_path};
}

}  // namespace vespid::app
