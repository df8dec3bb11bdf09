// The algorithms that Boost.Graph also has, against it; and the adapter.
#include <gtest/gtest.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/betweenness_centrality.hpp>
#include <boost/graph/core_numbers.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/kruskal_min_spanning_tree.hpp>
#include <boost/graph/strong_components.hpp>
#include <limits>
#include <numeric>

#include <vespid/graph/boost_graph.hpp>
#include <vespid/vespid.hpp>

#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using oracle_graph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                          boost::property<boost::edge_weight_t, double>>;
constexpr double infinity = std::numeric_limits<double>::infinity();

oracle_graph oracle_of(const sample_graph& sample) {
  oracle_graph oracle(sample.arcs.size());
  for (const vertex_id u : sample.vertices) {
    for (const auto& [v, weight] : sample.arcs[u]) add_edge(u, v, weight, oracle);
  }
  return oracle;
}

template <class Graph>
std::vector<double> dijkstra(const Graph& g, vertex_id source) {
  std::vector<double> distance(num_vertices(g));
  boost::dijkstra_shortest_paths(g, source,
                                 boost::distance_map(distance.data()).distance_inf(infinity));
  return distance;
}

void expect_tree(const sample_graph& sample, const ids& sources,
                 const std::vector<double>& distance, const ids& parent) {
  for (const vertex_id source : sources) ASSERT_EQ(parent[source], source);
  for (vertex_id v = 0; v < parent.size(); ++v) {
    ASSERT_EQ(parent[v] == no_vertex, distance[v] == infinity);
    std::size_t steps = 0;
    for (vertex_id at = v; distance[v] < infinity && std::ranges::count(sources, at) == 0;
         at = parent[at]) {
      ASSERT_EQ(distance[parent[at]] + sample.arcs[parent[at]].at(at), distance[at]);
      ASSERT_LT(++steps, parent.size()) << "the parents form a cycle";
    }
  }
}

TEST(shortest_paths, agree_with_boost_to_the_last_bit) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.vertices.empty()) return;
    const oracle_graph oracle = oracle_of(sample);
    const ids sources{sample.vertices[1], sample.vertices.back()};
    std::vector<double> distance = dijkstra(oracle, sources[0]);
    expect_close(shortest_paths(sample.g, sources[0]).distance, distance, 0);

    std::ranges::transform(distance, dijkstra(oracle, sources[1]), distance.begin(),
                           std::ranges::min);
    const auto found = shortest_paths(sample.g, sources, {.parents = true});
    expect_close(found.distance, distance, 0);
    expect_tree(sample, sources, distance, found.parent.to_host());
  });
}

TEST(betweenness, agrees_with_boost) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.arcs.size() > (runs_slowly() ? 50 : 150)) return;
    std::vector<double> expected(sample.arcs.size());
    boost::brandes_betweenness_centrality(oracle_of(sample), expected.data());
    for (double& value : expected) value /= sample.g.directed() ? 1 : 2;
    expect_close(betweenness(sample.g).centrality, expected);
  });
}

TEST(strong_components, agree_with_boost) {
  for_each_sample([](const sample_graph& sample) {
    ids number(sample.arcs.size());
    const vertex_id count = boost::strong_components(oracle_of(sample), number.data());
    ids smallest(count, no_vertex);
    ids expected(number.size(), no_vertex);
    for (const vertex_id v : sample.vertices) {
      expected[v] = smallest[number[v]] = std::min(smallest[number[v]], v);
    }
    const components_result found = strong_components(sample.g);
    EXPECT_TRUE(found.label.to_host() == expected);
    EXPECT_EQ(found.count, count - (number.size() - sample.vertices.size()));
  });
}

TEST(core_numbers, agree_with_boost) {
  for_each_sample([](const sample_graph& sample) {
    oracle_graph oracle(sample.arcs.size());
    const auto lists = sample.simple();
    for (const vertex_id u : sample.vertices) {
      for (const vertex_id v : lists[u]) add_edge(u, v, oracle);
    }
    ids expected(lists.size());
    if (!lists.empty()) boost::core_numbers(oracle, expected.data());
    const cores_result found = core_numbers(sample.g);
    EXPECT_TRUE(found.core.to_host() == expected);
    EXPECT_EQ(found.max_core, lists.empty() ? 0 : std::ranges::max(expected));
  });
}

using directed_view = boost_graph<boost::directed_tag>;
using undirected_view = boost_graph<boost::undirected_tag>;
BOOST_CONCEPT_ASSERT((boost::IncidenceGraphConcept<undirected_view>));
BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<undirected_view>));
BOOST_CONCEPT_ASSERT((boost::VertexAndEdgeListGraphConcept<undirected_view>));
BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<
                      undirected_view, undirected_view::edge_descriptor, boost::edge_weight_t>));

TEST(boost_graph, runs_dijkstra) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.vertices.empty()) return;
    const vertex_id source = sample.vertices[1];
    EXPECT_TRUE(dijkstra(directed_view(sample.g), source) == dijkstra(oracle_of(sample), source));
  });
}

TEST(boost_graph, shows_an_undirected_edge_as_one_from_both_ends) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.g.directed()) return expect_refusal([&] { undirected_view{sample.g}; }, "directed");
    const undirected_view view(sample.g);
    ASSERT_EQ(num_edges(view), sample.g.num_edges());
    for (const vertex_id u : sample.vertices) {
      ASSERT_EQ(out_degree(u, view), sample.arcs[u].size());
      for (const auto& e : boost::make_iterator_range(out_edges(u, view))) {
        const auto& listed = edges(view).first[get(boost::edge_index, view, e)];
        ASSERT_TRUE(listed == e);
        ASSERT_EQ(source(listed, view), std::min(u, target(e, view)));
        ASSERT_EQ(target(listed, view), std::max(u, target(e, view)));
        ASSERT_EQ(get(boost::edge_weight, view, e), sample.arcs[u].at(target(e, view)));
      }
    }
    std::vector<undirected_view::edge_descriptor> forest;
    boost::kruskal_minimum_spanning_tree(view, std::back_inserter(forest));
    EXPECT_EQ(forest.size(), sample.vertices.size() - connected_components(sample.g).count);
  });
}

TEST(boost_graph, loads) {
  oracle_graph given(4);
  add_edge(2, 0, 0.1, given);
  add_edge(0, 1, 7, given);
  const graph g(from_boost(given, get(boost::edge_weight, given)), {.device = test_device()});
  EXPECT_TRUE(g.directed());
  expect_close(shortest_paths(g, 2).distance, {0.1, 7.1, 0, infinity});

  const graph ring(edge_list{.sources = {0, 1, 2}, .targets = {1, 2, 0}},
                   {.device = test_device()});
  const edge_list again = from_boost(undirected_view(ring));
  EXPECT_FALSE(again.directed);
  EXPECT_EQ(again.sources, (ids{0, 0, 1}));
  EXPECT_EQ(again.targets, (ids{1, 2, 2}));
}

}  // namespace
}  // namespace vespid::test
