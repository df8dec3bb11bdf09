// The commands that search from many vertices.
#include <algorithm>
#include <cmath>
#include <limits>

#include <vespid/algorithms/closeness.hpp>
#include <vespid/algorithms/diameter.hpp>
#include <vespid/algorithms/eccentricity.hpp>
#include <vespid/streams/detail/search_tracker.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

constexpr option_spec measured_option{"vertices", "IDS", "Measure only these (default: all)"};

/// Whether each id is measured.
std::vector<bool> measured_ids(const std::optional<std::vector<vertex_id>>& chosen,
                               const graph& g) {
  std::vector<bool> measured(g.id_bound());
  for (vertex_id v = 0; !chosen && v < measured.size(); ++v) measured[v] = g.has_vertex(v);
  for (const vertex_id v : chosen.value_or(std::vector<vertex_id>())) measured[v] = true;
  return measured;
}

/// A file has an empty cell for an infinite distance.
std::vector<double> only_measured(const device_array<double>& values,
                                  const std::vector<bool>& measured) {
  std::vector<double> shown = values.to_host();
  for (std::size_t v = 0; v < shown.size(); ++v) {
    if (!measured[v]) shown[v] = std::numeric_limits<double>::infinity();
  }
  return shown;
}

/// For each measured vertex, measure(its finite distances); 0 for the others.
template <class Measure>
std::vector<double> by_plain_searches(const plain_graph& arcs, const std::vector<bool>& measured,
                                      Measure measure) {
  std::vector<double> values(arcs.size());
  for (vertex_id v = 0; v < arcs.size(); ++v) {
    if (!measured[v]) continue;
    std::vector<double> distances = dijkstra(arcs, v);
    std::erase(distances, std::numeric_limits<double>::infinity());
    values[v] = measure(distances);
  }
  return values;
}

std::vector<double> plain_eccentricities(const plain_graph& arcs,
                                         const std::vector<bool>& measured) {
  return by_plain_searches(arcs, measured, [](const auto& all) { return std::ranges::max(all); });
}

void verify_closeness(const closeness_result& found, const plain_graph& arcs,
                      const std::vector<bool>& measured, vertex_id vertices) {
  const auto closeness_of = [&](const std::vector<double>& distances) {
    double sum = 0;
    for (const double far : distances) sum += far;
    const auto others = static_cast<double>(distances.size() - 1);
    return sum > 0 ? others * others / sum / (vertices - 1) : 0;
  };
  const auto harmonic_of = [](const std::vector<double>& distances) {
    double sum = 0;
    for (const double far : distances) sum += far > 0 ? 1 / far : 0;
    return sum;
  };
  confirm_close(found.centrality.to_host(), by_plain_searches(arcs, measured, closeness_of), 1e-9,
                "centralities");
  confirm_close(found.harmonic.to_host(), by_plain_searches(arcs, measured, harmonic_of), 1e-9,
                "harmonic centralities");
}

void run_closeness(const arguments& given, graph_backend& backend) {
  closeness_options options;
  options.direction = given.direction().value_or(options.direction);
  analysis job(given, backend);
  job.build(weight_meaning::lengths);
  const auto chosen = vertices_named(given, "vertices", job.labels());
  if (chosen) options.vertices = *chosen;
  const auto found = job.timed("closeness", [&] { return closeness(job.graph(), options); });

  const std::vector<bool> measured = measured_ids(chosen, job.graph());
  const std::vector<double> centrality = only_measured(found.centrality, measured);
  const std::vector<double> harmonic = only_measured(found.harmonic, measured);
  const std::vector<double>& ranked_by = given.has("harmonic") ? harmonic : centrality;
  std::vector<scored_vertex> scores;
  for (vertex_id v = 0; v < measured.size(); ++v) {
    if (measured[v]) scores.push_back({v, ranked_by[v]});
  }
  constexpr auto may_lack = result_column::meaning::distance;
  job.report({top_vertices(job.labels(), scores, given.whole_number("top").value_or(default_top))},
             {{{"centrality", "closeness", centrality, may_lack},
               {"harmonic", "harmonic", harmonic, may_lack}}},
             [&](const edge_list& edges) {
               verify_closeness(found, arcs_of(edges, options.direction), measured,
                                job.graph().num_vertices());
             });
}

void run_eccentricity(const arguments& given, graph_backend& backend) {
  eccentricity_options options;
  options.direction = given.direction().value_or(options.direction);
  analysis job(given, backend);
  job.build(weight_meaning::lengths);
  const auto chosen = vertices_named(given, "vertices", job.labels());
  if (chosen) options.vertices = *chosen;
  const auto found = job.timed("eccentricity", [&] { return eccentricity(job.graph(), options); });

  const std::vector<bool> measured = measured_ids(chosen, job.graph());
  const std::vector<double> shown = only_measured(found.eccentricity, measured);
  job.report(
      {{"radius", found.radius}, {"diameter", found.diameter}, {"reaches_all", found.reaches_all}},
      {{{"eccentricity", "eccentricity", shown, result_column::meaning::distance}}},
      [&](const edge_list& edges) {
        confirm(found.eccentricity.to_host() ==
                    plain_eccentricities(arcs_of(edges, options.direction), measured),
                "eccentricities");
      });
}

void run_diameter(const arguments& given, graph_backend& backend) {
  diameter_options options;
  options.direction = given.direction().value_or(options.direction);
  require_csv_output(given);
  analysis job(given, backend);
  job.build(weight_meaning::lengths);
  const auto found = job.timed("diameter", [&] { return diameter(job.graph(), options); });

  const std::size_t rows = found.source == no_vertex ? 0 : 1;
  facts summary{{"diameter", found.diameter}};
  if (rows > 0) {
    append(summary, {{"source", job.label(found.source)}, {"target", job.label(found.target)}});
  }
  append(summary, {{"reaches_all", found.reaches_all}, {"searches", found.searches}});
  const auto verify = [&](const edge_list& edges) {
    if (rows == 0) return;
    const plain_graph arcs = arcs_of(edges, options.direction);
    const double greatest =
        std::ranges::max(plain_eccentricities(arcs, measured_ids({}, job.graph())));
    confirm_close({&found.diameter, 1}, {&greatest, 1}, 1e-12, "diameters");
    confirm(dijkstra(arcs, found.source)[found.target] == found.diameter, "ends");
  };
  job.report(summary,
             {.columns = {{"distance", "distance", std::span(&found.diameter, rows)}},
              .pairs = vertex_pairs{{&found.source, rows}, {&found.target, rows}}},
             verify);
}

}  // namespace

command closeness_command() {
  const option_group own{
      "Closeness",
      {measured_option,
       {"direction", "WAY", "Measure the paths that come in (the default), go out, or both"},
       {"harmonic", "", "List the best by harmonic centrality"},
       top_option}};
  return {.name = "closeness",
          .operands = {"FILE"},
          .summary = "Rank the vertices by how near the others are",
          .description =
              "Closeness and harmonic centrality, with weights as lengths. Each vertex takes a "
              "search of the\n"
              "graph. Prints the best vertices; -o writes both values.\n",
          .examples =
              "  vespid closeness power.graph -o closeness.csv\n"
              "  vespid closeness flights.csv --directed --harmonic --vertices AMS,JFK\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_closeness};
}

command eccentricity_command() {
  const option_group own{"Eccentricity", {measured_option, detail::direction_option}};
  return {
      .name = "eccentricity",
      .operands = {"FILE"},
      .summary = "Find how far each vertex is from its farthest",
      .description =
          "Each vertex's distance to the farthest that it reaches, with weights as lengths. Each "
          "vertex\n"
          "takes a search of the graph. Prints the least and the greatest; -o writes them all.\n",
      .examples = "  vespid eccentricity power.graph -o farthest.csv\n",
      .groups = {own, reading_options(), result_options(), machine_options()},
      .run = run_eccentricity};
}

command diameter_command() {
  const option_group own{"Diameter", {detail::direction_option}};
  return {.name = "diameter",
          .operands = {"FILE"},
          .summary = "Find the longest of the shortest paths",
          .description =
              "The greatest distance between two vertices that a path joins, with weights as "
              "lengths. It\n"
              "searches from few vertices as a rule. -o writes the two ends.\n",
          .examples = "  vespid diameter roads.gr\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_diameter};
}

}  // namespace vespid::app
