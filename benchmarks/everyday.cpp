// subgraph/, betweenness/ and everyday/: cutting a graph, and the algorithms of a notebook.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include <vespid/vespid.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

constexpr workload road22{.name = "road22", .kind = graph_kind::road, .scale = 22};
constexpr workload kron16{.name = "kron16", .kind = graph_kind::kron, .scale = 16};
constexpr workload road16{.name = "road16", .kind = graph_kind::road, .scale = 16};
constexpr vertex_id sources = 64;

/// Some vertices of the largest component, spread over its ids.
std::vector<vertex_id> spread_sources(const graph& g) {
  const std::vector<vertex_id> giant = largest_component(g).vertices.to_host();
  std::vector<vertex_id> chosen(sources);
  for (std::size_t i = 0; i < sources; ++i) chosen[i] = giant[i * giant.size() / sources];
  return chosen;
}

double sum_of(const device_array<double>& values) {
  const std::vector<double> all = values.to_host();
  return std::accumulate(all.begin(), all.end(), 0.0);
}

bool is_near(double found, double expected) {
  return std::abs(found - expected) <= 1e-6 * expected;
}

/// The sum of the depths that a search from `source` finds, and how many others it reaches.
std::pair<double, double> depths_from(const graph& g, vertex_id source) {
  std::vector<std::uint32_t> depth = bfs(g, source).depth.to_host();
  std::erase(depth, unreached);
  return {std::accumulate(depth.begin(), depth.end(), 0.0), depth.size() - 1};
}

void measure_subgraph(outcome& result, const workload& load, device where) {
  const graph& g = cached_graph(load, where);
  std::vector<vertex_id> even(g.id_bound() / 2);
  for (vertex_id i = 0; i < even.size(); ++i) even[i] = 2 * i;
  const device_array<vertex_id> chosen(where, even);
  const subgraph part = time_call(result.figure, [&] { return induced_subgraph(g, chosen); });

  const coo_arrays arcs = g.to_coo();
  const std::vector<vertex_id> targets = arcs.targets.to_host();
  std::uint64_t kept = 0;
  for (std::size_t i = 0; const vertex_id u : arcs.sources.to_host()) {
    kept += (u | targets[i++]) % 2 == 0 ? 1 : 0;
  }
  result.expect_equal("arcs", part.graph.num_arcs(), kept);
}

/// A shortest path of k edges passes k - 1 other vertices.
void measure_betweenness(outcome& result, const workload& load, device where) {
  const graph& g = cached_graph(load, where);
  const auto found = time_call(result.figure, [&] { return betweenness(g, {.samples = sources}); });
  double passed = 0;
  for (const vertex_id source : found.sources) {
    const auto [depths, others] = depths_from(g, source);
    passed += depths - others;
  }
  result.expect(is_near(sum_of(found.centrality), passed * g.num_vertices() / (2 * sources)),
                "the centralities do not sum to the paths' lengths");
}

/// Edges pass all that their ends do, and one more for each path.
void measure_weighted_edges(outcome& result, const workload& load, device where) {
  const graph g = build_weighted(load, where);
  const betweenness_options options{.samples = sources, .use_weights = true};
  const auto found = time_call(result.figure, [&] { return edge_betweenness(g, options); });
  double paths = 0;
  for (const vertex_id source : found.searched) paths += depths_from(g, source).second;
  result.expect(is_near(sum_of(found.centrality), sum_of(betweenness(g, options).centrality) +
                                                      paths * g.num_vertices() / (2 * sources)),
                "the edges and the vertices disagree");
}

void measure_path(outcome& result, const workload& load, device where) {
  const graph g = build_weighted(load, where);
  const std::vector<vertex_id> ends = spread_sources(g);
  const auto found = time_call(result.figure, [&] { return shortest_path(g, ends[20], ends[30]); });
  result.expect(found.length == shortest_paths(g, ends[20]).distance.to_host()[ends[30]],
                "the length differs");
}

void measure_closeness(outcome& result, const workload& load, device where) {
  const graph& g = cached_graph(load, where);
  const std::vector<vertex_id> chosen = spread_sources(g);
  const auto found = time_call(result.figure, [&] { return closeness(g, {.vertices = chosen}); });
  result.baseline = host_ms([&] {
    for (const vertex_id source : chosen) bfs(g, source);
  });
  const auto [depths, others] = depths_from(g, chosen[1]);
  result.expect(is_near(found.centrality.to_host()[chosen[1]],
                        others / depths * others / (g.num_vertices() - 1)),
                "a closeness differs");
}

void measure_diameter(outcome& result, const workload& load, device where) {
  const graph& g = cached_graph(load, where);
  const auto found = time_call(result.figure, [&] { return diameter(g); });
  result.note =
      decimal(found.diameter, 0) + ", from " + std::to_string(found.searches) + " searches";
  result.expect(shortest_path(g, found.source, found.target).length == found.diameter &&
                    eccentricity(g, {.vertices = spread_sources(g)}).diameter <= found.diameter,
                "the diameter is wrong");
}

void measure_eigenvector(outcome& result, const workload& load, device where) {
  const graph& g = cached_graph(load, where);
  const auto found = time_call(result.figure, [&] { return eigenvector_centrality(g); });
  result.note = std::to_string(found.iterations) + " iterations";
  result.expect(
      is_near(sum_of(multiply(g, found.centrality)), found.eigenvalue * sum_of(found.centrality)),
      "it is no eigenvector");
}

/// A directed graph without cycles: each edge leads from its smaller end.
graph build_acyclic(const workload& load, device where) {
  const edge_list edges = export_graph(cached_graph(load, where)).edges;
  return graph(edges, {.directed = true, .device = where});
}

void measure_hits(outcome& result, const workload& load, device where) {
  const graph g = build_acyclic(load, where);
  const auto found = time_call(result.figure, [&] { return hits(g); });
  result.note = std::to_string(found.iterations) + " iterations";
  result.expect(found.converged && is_near(sum_of(found.hub), 1), "the hubs are wrong");
}

void measure_order(outcome& result, const workload& load, device where) {
  const graph g = build_acyclic(load, where);
  const auto found = time_call(result.figure, [&] { return topological_order(g); });
  result.note = std::to_string(found.generations) + " generations";
  result.expect_equal("vertices", found.order.size(), g.num_vertices());
}

void measure_reciprocity(outcome& result, const workload& load, device where) {
  const graph g = build_acyclic(load, where);
  result.expect(time_call(result.figure, [&] { return reciprocity(g); }).overall == 0,
                "an acyclic graph has opposite arcs");
}

void measure_forest(outcome& result, const workload& load, device where) {
  const graph g = build_weighted(load, where);
  const auto found = time_call(result.figure, [&] { return spanning_forest(g); });
  result.expect_equal("trees", found.trees, connected_components(g).count);
}

void measure_assortativity(outcome& result, const workload& load, device where) {
  const graph& g = cached_graph(load, where);
  const double found = time_call(result.figure, [&] { return degree_assortativity(g); });
  result.note = decimal(found, 4);
  result.expect(std::abs(found) <= 1, "it is no correlation");
}

void measure_similar(outcome& result, const workload& load, device where) {
  const graph& g = cached_graph(load, where);
  const std::vector<vertex_id> chosen = spread_sources(g);
  const auto found =
      time_call(result.figure, [&] { return most_similar(g, {.vertices = chosen}); });
  result.expect(jaccard(g, found.vertices, found.similar).to_host() == found.similarity.to_host(),
                "the similarities differ");
}

void measure_clustering(outcome& result, const workload& load, device where) {
  const graph g = build_weighted(load, where);
  const auto found = time_call(result.figure, [&] { return weighted_clustering(g); });
  result.expect(sum_of(found) <= sum_of(clustering_coefficients(g).coefficient),
                "weights below the greatest raised the coefficients");
}

using measure = void (*)(outcome&, const workload&, device);

/// The case on the GPU, and its twin on a small graph on the CPU.
void add_both(const std::string& name, measure run, const workload& large) {
  const workload& small = large.kind == graph_kind::road ? road16 : kron16;
  add_case(name + '/' + large.name, [=](outcome& result) { run(result, large, device::cuda()); });
  add_case("cpu/" + name + '/' + small.name,
           [=](outcome& result) { run(result, small, device::cpu()); });
}

void add_all() {
  add_both("subgraph", measure_subgraph, kron21);
  add_both("betweenness", measure_betweenness, road22);
  add_both("betweenness", measure_betweenness, kron21);
  for (const workload& load : {kron21, road22}) {
    add_both("everyday/weighted-edge-betweenness", measure_weighted_edges, load);
    add_both("everyday/path", measure_path, load);
    add_both("everyday/closeness", measure_closeness, load);
    add_both("everyday/diameter", measure_diameter, load);
    add_both("everyday/forest", measure_forest, load);
    add_both("everyday/order", measure_order, load);
  }
  add_both("everyday/eigenvector", measure_eigenvector, kron21);
  add_both("everyday/hits", measure_hits, kron21);
  add_both("everyday/reciprocity", measure_reciprocity, kron21);
  add_both("everyday/assortativity", measure_assortativity, kron21);
  add_both("everyday/similar", measure_similar, kron21);
  add_both("everyday/weighted-clustering", measure_clustering, kron21);
}

const family everyday(add_all);

}  // namespace
}  // namespace vespid::bench
