// Searches in each direction and from many sources, and spanning forests, against Boost.Graph.
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/betweenness_centrality.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/kruskal_min_spanning_tree.hpp>
#include <limits>

#include <vespid/vespid.hpp>

#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using edge_facts = boost::property<boost::edge_weight_t, double,
                                   boost::property<boost::edge_index_t, std::size_t>>;
template <class Kind>
using oracle_graph =
    boost::adjacency_list<boost::vecS, boost::vecS, Kind, boost::no_property, edge_facts>;
constexpr double infinity = std::numeric_limits<double>::infinity();

template <class Kind = boost::directedS>
oracle_graph<Kind> oracle_of(const sample_graph& sample, arc_direction direction,
                             bool use_weights) {
  oracle_graph<Kind> oracle(sample.arcs.size());
  std::size_t index = 0;
  for (const vertex_id u : sample.vertices) {
    for (const auto& [v, weight] : sample.arcs[u]) {
      const double length = use_weights ? weight : 1;
      if (direction != arc_direction::in) add_edge(u, v, edge_facts(length, index++), oracle);
      if (direction != arc_direction::out) add_edge(v, u, edge_facts(length, index++), oracle);
    }
  }
  return oracle;
}

std::vector<double> dijkstra(const oracle_graph<boost::directedS>& g, vertex_id source) {
  std::vector<double> distance(num_vertices(g));
  boost::dijkstra_shortest_paths(g, source,
                                 boost::distance_map(distance.data()).distance_inf(infinity));
  return distance;
}

ids some_vertices(const sample_graph& sample, std::size_t count) {
  ids some;
  for (std::size_t i = 0; i < sample.vertices.size(); i += sample.vertices.size() / count + 1) {
    some.push_back(sample.vertices[i]);
  }
  return some;
}

void expect_path(const sample_graph& sample, arc_direction direction, const path_result& found,
                 vertex_id source, vertex_id target) {
  const ids path = found.vertices.to_host();
  ASSERT_EQ(path.empty(), found.length == infinity);
  if (path.empty()) return;
  const auto weight = [&](vertex_id u, vertex_id v, arc_direction barred) {
    return direction != barred && sample.arcs[u].contains(v) ? sample.arcs[u].at(v) : infinity;
  };
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    length += std::min(weight(path[i - 1], path[i], arc_direction::in),
                       weight(path[i], path[i - 1], arc_direction::out));
  }
  EXPECT_EQ(std::tuple(path.front(), path.back(), length),
            std::tuple(source, target, found.length));
}

TEST(searches, go_in_each_direction_and_stop_at_a_target) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.vertices.empty()) return;
    const vertex_id source = sample.vertices[1];
    for (const arc_direction way : {arc_direction::out, arc_direction::in, arc_direction::both}) {
      if (!sample.g.directed() && way != arc_direction::in) continue;
      const std::vector<double> distance = dijkstra(oracle_of(sample, way, true), source);
      expect_close(shortest_paths(sample.g, source, {.direction = way}).distance, distance, 0);
      const std::vector<double> hops = dijkstra(oracle_of(sample, way, false), source);
      const auto depth = bfs(sample.g, source, {.direction = way}).depth.to_host();
      for (const vertex_id v : sample.vertices) {
        ASSERT_EQ(depth[v] == unreached ? infinity : depth[v], hops[v]);
      }
      for (const vertex_id target : some_vertices(sample, 2)) {
        const path_result found = shortest_path(sample.g, source, target, {.direction = way});
        EXPECT_EQ(found.length, distance[target]);
        expect_path(sample, way, found, source, target);
      }
    }
    expect_refusal([&] { shortest_path(sample.g, source, 9999); }, "the target 9999");
  });
}

TEST(searches, from_many_sources_agree_with_boost) {
  for_each_sample([](const sample_graph& sample) {
    const ids some = some_vertices(sample, sample.arcs.size() > 200 ? 3 : 9);
    for (const bool use_weights : {false, true}) {
      if (use_weights && sample.g.weights() == weight_type::none) continue;
      const auto oracle = oracle_of(sample, arc_direction::in, use_weights);
      std::vector<double> near(sample.arcs.size());
      std::vector<double> harmonic(sample.arcs.size());
      std::vector<double> farthest(sample.arcs.size());
      for (const vertex_id v : some) {
        double sum = 0;
        double others = -1;
        for (const double far : dijkstra(oracle, v)) {
          if (far == infinity) continue;
          sum += far;
          ++others;
          harmonic[v] += far > 0 ? 1 / far : 0;
          farthest[v] = std::max(farthest[v], far);
        }
        near[v] = sum > 0 ? others * others / sum / (sample.g.num_vertices() - 1) : 0;
      }
      const auto found = closeness(sample.g, {.vertices = some, .use_weights = use_weights});
      expect_close(found.centrality, near);
      expect_close(found.harmonic, harmonic);
      expect_close(eccentricity(sample.g, {some, arc_direction::in, use_weights}).eccentricity,
                   farthest, 0);
    }
  });
}

TEST(diameter, is_the_greatest_distance) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.vertices.empty() || sample.arcs.size() > 200) return;
    const arc_direction way =
        sample.g.ref().has_in_edges() ? arc_direction::both : arc_direction::out;
    const auto oracle = oracle_of(sample, way, true);
    double greatest = 0;
    for (const vertex_id v : sample.vertices) {
      for (const double far : dijkstra(oracle, v)) {
        if (far < infinity) greatest = std::max(greatest, far);
      }
    }
    const diameter_result found = diameter(sample.g, {.direction = way});
    EXPECT_NEAR(found.diameter, greatest, 1e-12 * greatest);
    EXPECT_EQ(dijkstra(oracle, found.source)[found.target], found.diameter);
  });
}

// Whole weights from 1 up have many ties, and no rounding.
sample_graph with_whole_weights(const sample_graph& sample) {
  edge_list edges = export_graph(sample.g).edges;
  std::vector<float> weights;
  sample_graph whole{sample.name, graph({.device = test_device()}), sample.arcs, sample.vertices};
  for (std::size_t e = 0; e < edges.sources.size(); ++e) {
    const vertex_id u = edges.sources[e];
    const vertex_id v = edges.targets[e];
    whole.arcs[u][v] = weights.emplace_back(1 + (3 * u + v) % 4);
    if (!edges.directed) whole.arcs[v][u] = weights.back();
  }
  edges.weights = weights;
  whole.g = graph(edges, {.device = test_device()});
  return whole;
}

TEST(betweenness, with_weights_and_of_edges_agrees_with_boost) {
  for_each_sample([](const sample_graph& given) {
    if (given.vertices.empty() || given.arcs.size() > (runs_slowly() ? 50 : 200)) return;
    const sample_graph sample = with_whole_weights(given);
    const auto oracle = oracle_of(sample, arc_direction::out, true);
    std::vector<double> of_vertex(sample.arcs.size());
    std::vector<double> of_arc(num_edges(oracle));
    boost::brandes_betweenness_centrality(
        oracle, boost::centrality_map(of_vertex.data())
                    .edge_centrality_map(boost::make_iterator_property_map(
                        of_arc.data(), get(boost::edge_index, oracle)))
                    .weight_map(get(boost::edge_weight, oracle)));

    // Boost has seen an undirected edge as two arcs, and so each pair of vertices twice.
    std::vector<double> of_edge;
    for (std::size_t arc = 0; const vertex_id u : sample.vertices) {
      if (!sample.g.directed()) of_vertex[u] /= 2;
      for (const auto& [v, weight] : sample.arcs[u]) {
        if (sample.g.directed() || u <= v) of_edge.push_back(of_arc[arc]);
        ++arc;
      }
    }
    expect_close(betweenness(sample.g, {.use_weights = true}).centrality, of_vertex);
    expect_close(edge_betweenness(sample.g, {.use_weights = true}).centrality, of_edge);
  });
}

TEST(betweenness, refuses_an_edge_that_adds_no_length) {
  for (const double weight : {0.0, 1e-30}) {
    const graph g(
        edge_list{.sources = {0, 1}, .targets = {1, 2}, .weights = std::vector{1, weight}},
        {.directed = true, .device = test_device()});
    expect_refusal([&] { betweenness(g, {.use_weights = true}); }, "from 1 to 2 weighs so little");
  }
}

TEST(spanning_forest, weighs_what_kruskals_does) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.arcs.empty()) return;
    const auto oracle = oracle_of<boost::undirectedS>(sample, arc_direction::out, true);
    std::vector<oracle_graph<boost::undirectedS>::edge_descriptor> tree;
    boost::kruskal_minimum_spanning_tree(oracle, std::back_inserter(tree));
    double weight = 0;
    for (const auto& edge : tree) weight += get(boost::edge_weight, oracle, edge);

    const spanning_forest_result found = spanning_forest(sample.g);
    EXPECT_NEAR(found.weight, weight, 1e-9 * weight);
    ASSERT_EQ(found.edges.size(), tree.size());
    const graph forest(edge_batch{found.edges.sources, found.edges.targets},
                       {.num_vertices = sample.g.id_bound(), .device = test_device()});
    EXPECT_EQ(connected_components(forest).count, sample.g.id_bound() - tree.size());
  });
}

}  // namespace
}  // namespace vespid::test
