#include "tracked_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "partitions.hpp"
#include "plain_graph.hpp"

namespace vespid::app {
namespace {

vertex_id count_in(const tracked_result& found, std::string_view key) {
  return static_cast<vertex_id>(found.detail<std::uint64_t>(key));
}

// A source that has yet to come, or has expired, must reach nothing.
template <class T>
bool lacks_source(const tracked_result& found, std::string_view column, T unreached_value) {
  if (found.graph.backend.has_vertex(count_in(found, "source"))) return false;
  const std::vector<T> values = found.table.on_host<T>(column);
  confirm(std::ranges::count(values, unreached_value) == std::ssize(values), "reached vertices");
  return true;
}

plain_graph arcs_searched(const tracked_result& found) {
  return arcs_of(found.edges, found.options.direction().value_or(arc_direction::out));
}

void verify_bfs(const tracked_result& found) {
  const vertex_id source = count_in(found, "source");
  if (lacks_source(found, "depth", unreached)) return;
  const std::uint64_t max_depth = found.options.whole_number("max_depth").value_or(unreached);
  const plain_graph arcs = arcs_searched(found);
  std::vector<std::uint32_t> depth(arcs.size(), unreached);
  depth[source] = 0;
  std::vector<vertex_id> queue{source};
  for (std::size_t head = 0; head < queue.size() && depth[queue[head]] < max_depth; ++head) {
    const vertex_id u = queue[head];
    for (const auto [v, weight] : arcs[u]) {
      if (depth[v] == unreached) depth[queue.emplace_back(v)] = depth[u] + 1;
    }
  }
  confirm(found.table.on_host<std::uint32_t>("depth") == depth, "depths");
}

void verify_sssp(const tracked_result& found) {
  const vertex_id source = count_in(found, "source");
  if (lacks_source(found, "distance", std::numeric_limits<double>::infinity())) return;
  const plain_graph arcs = arcs_searched(found);
  const auto distance = found.table.on_host<double>("distance");
  confirm(distance == dijkstra(arcs, source), "distances");
  if (!found.options.has("parents")) return;
  const auto parent = found.table.on_host<vertex_id>("parent");
  // Every reached vertex must hang from the source by arcs on shortest paths.
  std::vector<vertex_id> tree{source};
  for (std::size_t i = 0; i < tree.size(); ++i) {
    const vertex_id u = tree[i];
    for (const auto [v, weight] : arcs[u]) {
      if (v != source && parent[v] == u && distance[u] + weight == distance[v]) tree.push_back(v);
    }
  }
  confirm(
      std::ssize(tree) == std::ranges::count_if(distance, [](double d) { return !std::isinf(d); }),
      "parents");
}

void verify_weak_or_strong(const tracked_result& found) {
  const auto verify = found.options.has("strong") ? verify_strong_components : verify_components;
  verify(found.edges, found.table.on_host<vertex_id>("label"), count_in(found, "count"));
}

std::vector<double> normalized(std::vector<double> values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value = sum > 0 ? value / sum : 0;
  return values;
}

// Each arc fades from the latest that leaves its source, so that none of those is too small.
plain_graph faded_arcs(const graph_data& data, time_length half_life) {
  const column_spec& times = data.times.spec;
  const time_unit unit =
      times.type == column_type::date ? time_unit::s : times.unit.value_or(time_unit::s);
  const exact_time length = half_life.in(unit, unit);
  edge_list dated = data.edges;
  std::vector<double> when(dated.sources.size());
  for (std::size_t i = 0; i < when.size(); ++i) {
    const exact_time time = data.times[i];
    when[i] = std::isnan(time) || time == static_cast<exact_time>(no_date)
                  ? -1e300
                  : static_cast<double>(time / length);
  }
  dated.weights = when;
  const plain_graph ages = arcs_of(dated);
  plain_graph arcs = arcs_of(data.edges);
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    double latest = -1e300;
    for (std::size_t k = 0; k < arcs[u].size(); ++k) {
      if (arcs[u][k].weight > 0) latest = std::max(latest, ages[u][k].weight);
    }
    for (std::size_t k = 0; k < arcs[u].size(); ++k) {
      arcs[u][k].weight *= std::exp2(std::min(ages[u][k].weight - latest, 0.0));
    }
  }
  return arcs;
}

void verify_pagerank(const tracked_result& found) {
  const pagerank_options defaults;
  const double damping = found.options.number("damping").value_or(defaults.damping);
  const double tolerance = found.options.number("tolerance").value_or(defaults.tolerance);
  const auto personalization = found.options.for_vertices("personalization", found.graph.labels);
  const auto start = found.options.for_vertices("start", found.graph.labels);
  const auto scores = found.table.on_host<double>("rank");

  const std::optional<time_length> half_life = found.options.duration("half_life");
  const plain_graph arcs =
      half_life ? faded_arcs(found.graph.backend.copy_out({}), *half_life) : arcs_of(found.edges);
  const std::vector<double> present = presence_in(found.graph.backend);
  const auto leaving = plain_product(arcs, present, false);
  const auto jump = normalized(personalization.empty() ? present : personalization);
  const auto iterate = [&](std::vector<double> rank) {
    double jumping = 1;
    for (vertex_id v = 0; v < rank.size(); ++v) {
      if (leaving[v] == 0) continue;
      jumping -= damping * rank[v];
      rank[v] *= damping / leaving[v];
    }
    rank = plain_product(arcs, rank, true);
    for (vertex_id v = 0; v < rank.size(); ++v) rank[v] += jumping * jump[v];
    return rank;
  };

  // Repaired ranks are no iterate of a fresh run, but must pass the test at which that stops.
  if (found.detail<bool>("repaired")) {
    const std::vector<double> next = iterate(scores);
    double change = 0;
    for (vertex_id v = 0; v < next.size(); ++v) change += std::abs(next[v] - scores[v]);
    return confirm(!found.detail<bool>("converged") || change <= (2 * tolerance) + 1e-12, "ranks");
  }
  std::vector<double> rank = start.empty() ? jump : normalized(start);
  for (std::uint32_t i = 0; i < count_in(found, "iterations"); ++i) rank = iterate(std::move(rank));
  confirm_close(scores, rank, 1e-6 / (1 - damping), "ranks");
}

void verify_triangles(const tracked_result& found) {
  const edge_list& edges = found.edges;
  const auto triangles = found.table.on_host<std::uint64_t>("triangles_at");
  const vertex_id vertices = found.graph.backend.state().vertices;
  const plain_graph arcs = arcs_of(edges);
  const auto lists = neighbors_of(arcs);
  std::vector<vertex_id> marked_by(lists.size(), no_vertex);
  std::vector<double> coefficient(lists.size());
  std::uint64_t corners = 0;
  double paths = 0;
  double average = 0;
  for (vertex_id u = 0; u < lists.size(); ++u) {
    for (const vertex_id v : lists[u]) marked_by[v] = u;
    std::uint64_t joined = 0;
    std::uint64_t links = 0;
    for (const vertex_id v : lists[u]) {
      for (const vertex_id w : lists[v]) {
        if (marked_by[w] != u) continue;
        ++joined;
        if (!edges.directed || has_arc(arcs, v, w)) ++links;
      }
    }
    confirm(joined == 2 * triangles[u], "triangles");
    const auto degree = static_cast<double>(lists[u].size());
    if (links > 0) coefficient[u] = static_cast<double>(links) / (degree * (degree - 1));
    if (links > 0) average += coefficient[u] / vertices;
    corners += triangles[u];
    paths += degree * (degree - 1) / 2;
  }
  confirm(corners == 3 * found.detail<std::uint64_t>("triangles"), "triangles");
  confirm_close(found.table.on_host<double>("coefficient"), coefficient, 1e-12,
                "clustering coefficients");
  confirm_close(std::vector{found.detail<double>("average_coefficient"),
                            found.detail<double>("transitivity")},
                std::vector{average, corners == 0 ? 0 : static_cast<double>(corners) / paths}, 1e-8,
                "averages");
}

// Removes a vertex of least degree, again and again.
void verify_cores(const tracked_result& found) {
  const auto core = found.table.on_host<std::uint32_t>("core");
  const auto lists = neighbors_of(arcs_of(found.edges));
  std::vector<std::size_t> degree(lists.size());
  std::set<std::pair<std::size_t, vertex_id>> left;
  for (vertex_id v = 0; v < lists.size(); ++v) left.emplace(degree[v] = lists[v].size(), v);
  std::size_t k = 0;
  while (!left.empty()) {
    const vertex_id u = left.extract(left.begin()).value().second;
    k = std::max(k, degree[u]);
    confirm(core[u] == k, "core numbers");
    for (const vertex_id v : lists[u]) {
      if (left.erase({degree[v], v}) > 0) left.emplace(--degree[v], v);
    }
  }
  confirm(count_in(found, "max_core") == k, "core numbers");
}

std::vector<vertex_id> without_gaps(std::vector<vertex_id> community) {
  std::unordered_map<vertex_id, vertex_id> numbers;
  for (vertex_id& id : community) {
    if (id != no_vertex) id = numbers.try_emplace(id, numbers.size()).first->second;
  }
  return community;
}

void verify_cluster(const tracked_result& found) {
  const auto community = found.table.on_host<vertex_id>("community");
  const vertex_id count = count_in(found, "count");
  const auto modularity = found.detail<double>("modularity");
  if (found.options.text("method") == "spectral") {
    return verify_partition(found.edges, community, count, modularity);
  }
  verify_communities(found.edges,
                     found.detail<bool>("repaired") ? without_gaps(community) : community, count,
                     found.options.number("resolution").value_or(1), modularity);
}

}  // namespace

verifier verifier_for(std::string_view tracker) {
  static const std::map<std::string_view, verifier> all{{"bfs", verify_bfs},
                                                        {"sssp", verify_sssp},
                                                        {"components", verify_weak_or_strong},
                                                        {"pagerank", verify_pagerank},
                                                        {"triangles", verify_triangles},
                                                        {"cores", verify_cores},
                                                        {"cluster", verify_cluster}};
  const auto found = all.find(tracker);
  if (found != all.end()) return found->second;
  throw bad_option(fmt::format("--verify knows no serial method for {}", tracker));
}

}  // namespace vespid::app
