// Breadth-first search and connected components, against Boost.Graph.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/connected_components.hpp>
#include <functional>
#include <random>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/parallel/error.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
template <class Direction>
using boost_graph = boost::adjacency_list<boost::vecS, boost::vecS, Direction>;
using oracle_graph = boost_graph<boost::directedS>;

template <class Graph>
Graph oracle_of(const edge_list& edges, bool add_reverses) {
  Graph g(edges.num_vertices + 1);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    add_edge(edges.sources[i], edges.targets[i], g);
    if (add_reverses) add_edge(edges.targets[i], edges.sources[i], g);
  }
  return g;
}

ids oracle_depths(const oracle_graph& g, const ids& sources) {
  ids depth(num_vertices(g), unreached);
  for (const vertex_id source : sources) depth[source] = 0;
  std::vector<boost::default_color_type> colors(num_vertices(g));
  boost::queue<std::size_t> queue;
  boost::breadth_first_search(
      g, sources.begin(), sources.end(), queue,
      boost::make_bfs_visitor(boost::record_distances(depth.data(), boost::on_tree_edge())),
      colors.data());
  return depth;
}

ids smallest_parents(const oracle_graph& g, const ids& depth) {
  ids parent(depth.size(), no_vertex);
  for (vertex_id u = 0; u < depth.size(); ++u) {
    if (depth[u] == 0) parent[u] = u;
    for (const auto v : boost::make_iterator_range(adjacent_vertices(u, g))) {
      if (depth[u] != unreached && depth[v] == depth[u] + 1) parent[v] = std::min(parent[v], u);
    }
  }
  return parent;
}

// Families that between them take the engine through every mode and every switch of mode.
struct family {
  const char* name;
  std::function<std::pair<vertex_id, vertex_id>(std::mt19937&, vertex_id i, vertex_id n)> edge;
  vertex_id edges_per_vertex;
};

void PrintTo(const family& f, std::ostream* out) { *out << f.name; }

const family families[] = {
    {"sparse", [](auto& random, auto, auto n) { return std::pair(random() % n, random() % n); }, 1},
    {"dense", [](auto& random, auto, auto n) { return std::pair(random() % n, random() % n); }, 8},
    {"hubs",
     [](auto& random, auto, auto n) {
       return std::pair(random() % (1 + (n - 1) / (1U << random() % 13)), random() % n);
     },
     4},
    {"ladder",
     [](auto& random, auto i, auto n) { return std::pair(i % n, (i + 1 + random() % 6) % n); }, 3},
    // A long thin stretch with a hub on it, then a dense lump, then a tail.
    {"lump_on_a_path",
     [](auto& random, vertex_id i, vertex_id n) -> std::pair<vertex_id, vertex_id> {
       if (i < n) return {i, (i + 1) % n};
       if (i < 2 * n) return {100, 200 + random() % (n / 2)};
       return {200 + random() % (n / 2), 200 + random() % (n / 2)};
     },
     6},
};

class traversal : public testing::TestWithParam<family> {
 protected:
  traversal() {
    std::mt19937 random(11);
    edges.num_vertices = runs_slowly() ? 2000 : 6000;
    for (vertex_id i = 0; i < edges.num_vertices * GetParam().edges_per_vertex; ++i) {
      const auto [u, v] = GetParam().edge(random, i, edges.num_vertices);
      edges.sources.push_back(u);
      edges.targets.push_back(v);
    }
  }

  static std::vector<graph_options> every_direction() {
    return {{.directed = false, .device = test_device()},
            {.directed = true, .device = test_device()},
            {.directed = true, .in_edges = true, .device = test_device()}};
  }

  // The graph has had more edges and one more vertex, so stale arcs lie behind its lists.
  [[nodiscard]] graph after_updates(const graph_options& options) const {
    graph g(edges, options);
    const ids extra(edges.sources.size(), g.add_vertices(1));
    g.insert_edges(edges.sources, extra);
    g.insert_edges(extra, edges.targets);
    g.erase_vertices(ids{extra[0]});
    return g;
  }

  edge_list edges;
};

TEST_P(traversal, bfs_agrees_with_boost) {
  for (const graph_options& options : every_direction()) {
    const graph g = after_updates(options);
    const auto oracle = oracle_of<oracle_graph>(edges, !g.directed());
    for (const ids& sources : {ids{0}, ids{5, 600, 333}}) {
      ids depth = oracle_depths(oracle, sources);
      EXPECT_TRUE(bfs(g, sources).depth.to_host() == depth);

      for (vertex_id& d : depth) d = d > 3 ? unreached : d;
      const bfs_result near = bfs(g, sources, {.parents = true, .max_depth = 3});
      EXPECT_TRUE(near.depth.to_host() == depth);
      EXPECT_TRUE(near.parent.to_host() == smallest_parents(oracle, depth));
    }
  }
}

TEST_P(traversal, components_agree_with_boost) {
  ids labels(edges.num_vertices + 1);
  const auto count = boost::connected_components(
      oracle_of<boost_graph<boost::undirectedS>>(edges, false), labels.data());
  ids smallest(count, no_vertex);
  for (vertex_id v = 0; v < labels.size(); ++v) {
    labels[v] = smallest[labels[v]] = std::min(smallest[labels[v]], v);
  }
  labels.back() = no_vertex;
  for (const graph_options& options : every_direction()) {
    const components_result found = connected_components(after_updates(options));
    EXPECT_EQ(found.count, count - 1);
    EXPECT_TRUE(found.label.to_host() == labels);
  }
}

INSTANTIATE_TEST_SUITE_P(algorithms, traversal, testing::ValuesIn(families),
                         [](const auto& info) { return info.param.name; });

TEST(bfs, names_a_source_that_is_not_a_vertex) {
  graph g(edge_list{.sources = {0, 2}, .targets = {1, 3}}, {.device = test_device()});
  EXPECT_EQ(bfs(g, ids{0, 0}).depth.to_host(), (ids{0, 1, unreached, unreached}));
  EXPECT_EQ(bfs(g, ids{}).depth.to_host(), ids(4, unreached));
  g.erase_vertices(ids{2});
  for (const vertex_id source : {2U, 7U, no_vertex}) {
    EXPECT_THAT([&] { bfs(g, source); }, testing::ThrowsMessage<invalid_input>(testing::HasSubstr(
                                             "source " + std::to_string(source))));
  }
}

TEST(components, need_no_edges) {
  EXPECT_EQ(connected_components(graph({.num_vertices = 3, .device = test_device()})).count, 3U);
  const graph empty({.device = test_device()});
  EXPECT_TRUE(connected_components(empty).label.empty());
  EXPECT_THROW(bfs(empty, 0), invalid_input);
}

}  // namespace
}  // namespace vespid::test
