// The commands that measure what the two ends of an edge have in common.
#include <cmath>
#include <map>

#include <vespid/algorithms/assortativity.hpp>
#include <vespid/algorithms/reciprocity.hpp>
#include <vespid/datasets/vertex_files.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

/// For each vertex, the ends of edges that leave it, or that enter it. An undirected edge does
/// both.
std::vector<double> plain_degrees(const edge_list& edges, arc_direction direction) {
  std::vector<double> degree(edges.num_vertices);
  for (std::size_t e = 0; e < edges.sources.size(); ++e) {
    if (!edges.directed || direction != arc_direction::in) ++degree[edges.sources[e]];
    if (!edges.directed || direction != arc_direction::out) ++degree[edges.targets[e]];
  }
  return degree;
}

double plain_correlation(const plain_graph& arcs, const std::vector<double>& at_source,
                         const std::vector<double>& at_target) {
  const auto sum = [&](auto term) {
    long double total = 0;
    for (vertex_id u = 0; u < arcs.size(); ++u) {
      for (const auto [v, weight] : arcs[u]) total += term(at_source[u], at_target[v]);
    }
    return total;
  };
  const long double count = sum([](double, double) { return 1; });
  const long double mean_x = sum([](double x, double) { return x; }) / count;
  const long double mean_y = sum([](double, double y) { return y; }) / count;
  return static_cast<double>(
      sum([&](double x, double y) { return (x - mean_x) * (y - mean_y); }) /
      std::sqrt(sum([&](double x, double) { return (x - mean_x) * (x - mean_x); }) *
                sum([&](double, double y) { return (y - mean_y) * (y - mean_y); })));
}

double plain_group_mixing(const plain_graph& arcs, const std::vector<vertex_id>& group) {
  std::map<vertex_id, std::pair<double, double>> ends;
  double count = 0;
  double inside = 0;
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    for (const auto [v, weight] : arcs[u]) {
      ++count;
      ++ends[group[u]].first;
      ++ends[group[v]].second;
      if (group[u] == group[v]) ++inside;
    }
  }
  double by_chance = 0;
  for (const auto& [label, own] : ends) by_chance += own.first * own.second / (count * count);
  return (inside / count - by_chance) / (1 - by_chance);
}

void run_assortativity(const arguments& given, graph_backend& backend) {
  given.refuse_together("labels", "values");
  analysis job(given, backend);
  job.build();
  const std::optional<std::string> labels = given.text("labels");
  const std::optional<std::string> values = given.text("values");
  const auto group = labels ? job.groups_in(*labels) : std::vector<vertex_id>();
  const auto number = values ? read_vertex_numbers(*values, job.labels()) : std::vector<double>();
  const double found = job.timed("assortativity", [&] {
    if (labels) return group_assortativity(job.graph(), group);
    return values ? value_assortativity(job.graph(), number) : degree_assortativity(job.graph());
  });
  if (std::isnan(found)) print_notice("the ends of the edges do not vary, so there is no answer");

  const auto expected = [&](const edge_list& edges) {
    const plain_graph arcs = arcs_of(edges);
    if (labels) return plain_group_mixing(arcs, group);
    if (values) return plain_correlation(arcs, number, number);
    return plain_correlation(arcs, plain_degrees(edges, arc_direction::out),
                             plain_degrees(edges, arc_direction::in));
  };
  job.report({{"assortativity", std::isnan(found) ? fact::value_type() : found}}, {},
             [&](const edge_list& edges) {
               const double plain = expected(edges);
               confirm(std::isnan(found) ? std::isnan(plain) : std::abs(found - plain) < 1e-9,
                       "coefficients");
             });
}

void verify_reciprocity(const reciprocity_result& found, const edge_list& edges) {
  const plain_graph arcs = arcs_of(edges);
  const std::vector<double> degree = plain_degrees(edges, arc_direction::both);
  std::vector<double> shares(arcs.size());
  double overall = 0;
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    for (const auto [v, weight] : arcs[u]) {
      if (!has_arc(arcs, v, u)) continue;
      shares[u] += 2 / degree[u];
      if (u != v) overall += 1.0 / static_cast<double>(edges.sources.size());
    }
  }
  confirm_close(found.at_vertex.to_host(), shares, 1e-9, "shares");
  confirm(std::abs(found.overall - overall) < 1e-6, "shares");
}

void run_reciprocity(const arguments& given, graph_backend& backend) {
  analysis job(given, backend, true);
  job.build();
  const auto found = job.timed("reciprocity", [&] { return reciprocity(job.graph()); });
  job.report({{"reciprocity", found.overall}}, {{{"at_vertex", "reciprocity", found.at_vertex}}},
             [&](const edge_list& edges) { verify_reciprocity(found, edges); });
}

option_group one_number_options() {
  option_group group = result_options();
  std::erase_if(group.options, [](const option_spec& own) { return own.name == "o,output"; });
  return group;
}

}  // namespace

command assortativity_command() {
  const option_group own{
      "Assortativity",
      {{"labels", "FILE", "Rows of a vertex and its group, which may be any text"},
       {"values", "FILE", "Rows of a vertex and its number; others have 0"}}};
  return {.name = "assortativity",
          .operands = {"FILE"},
          .summary = "Measure whether edges join like with like",
          .description =
              "From -1 to 1, how alike the two ends of an edge tend to be: by their degrees, or by "
              "what a file\n"
              "says of them. In a directed graph, the source's out-degree and the target's "
              "in-degree count.\n",
          .examples =
              "  vespid assortativity friends.csv\n"
              "  vespid assortativity staff.csv --labels departments.csv\n",
          .groups = {own, reading_options(), one_number_options(), machine_options()},
          .run = run_assortativity};
}

command reciprocity_command() {
  return {.name = "reciprocity",
          .operands = {"FILE"},
          .summary = "Measure how many arcs are returned",
          .description =
              "The share of the arcs that have an opposite. Rows are arcs unless the file says "
              "otherwise.\n"
              "-o writes the share at each vertex.\n",
          .examples = "  vespid reciprocity follows.csv\n",
          .groups = {reading_options(), result_options(), machine_options()},
          .run = run_reciprocity};
}

}  // namespace vespid::app
