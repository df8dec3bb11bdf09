// Published and hand-made answers, and what the algorithms refuse.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <numeric>

#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/vespid.hpp>

#include "corpus_table.hpp"
#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using values = std::vector<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();

graph graph_of(const edge_list& edges) { return graph(edges, {.device = test_device()}); }

double finite_sum(const device_array<double>& array) {
  double sum = 0;
  for (const double value : array.to_host()) sum += value < infinity ? value : 0;
  return sum;
}

TEST(workloads, have_their_known_answers) {
  if (on_emulated_warps() || most_corpus_edges < 1'000'000)
    GTEST_SKIP() << "too large for this build";
  namespace load = detail::workloads;
  struct known {
    load::pair (*draw)(std::uint64_t, std::uint64_t, int);
    std::uint64_t pairs_per_vertex;
    vertex_id source;
    double sum_of_distances;
    std::uint64_t triangles;
    std::uint32_t max_core;
    double greatest_rank;
  };
  for (const known& answer :
       {known{load::kron, 16, 55'779, 2'777'430, 15'588'384, 214, 5.2299689e-3},
        known{load::uniform, 8, 1994, 10'725'006, 696, 11, 3.0775014e-5},
        known{load::road, 2, 32'896, 1'002'358'176, 0, 2, 3.5319674e-5}}) {
    edge_list edges{.num_vertices = 1 << 16, .duplicates = on_duplicate::keep};
    auto& weights = edges.weights.emplace<std::vector<float>>();
    for (std::uint64_t i = 0; i < answer.pairs_per_vertex << 16; ++i) {
      const auto [u, v] = answer.draw(1, i, 16);
      if (u == v) continue;
      edges.sources.push_back(u);
      edges.targets.push_back(v);
      weights.push_back(static_cast<float>(load::weight(u, v)));
    }
    const graph g = graph_of(edges);
    EXPECT_EQ(finite_sum(shortest_paths(g, answer.source).distance), answer.sum_of_distances);
    EXPECT_EQ(count_triangles(g), answer.triangles);
    EXPECT_EQ(core_numbers(g).max_core, answer.max_core);
    const values rank = pagerank(g, {.tolerance = 1e-10, .use_weights = false}).rank.to_host();
    EXPECT_NEAR(std::ranges::max(rank) / answer.greatest_rank, 1, 1e-7);
  }
}

TEST(corpus, has_its_triangles_and_cores) {
  if (corpus_rows().empty()) GTEST_SKIP() << "there is no corpus";
  for (const corpus_row& row : corpus_rows()) {
    // The program's tests read the files that need options.
    if (!row.options.empty() || (runs_slowly() && row.edges > 3000)) continue;
    const graph g =
        build_graph(read_graph(row.file, {.unweighted = true}), {.device = test_device()});
    EXPECT_EQ(count_triangles(g), row.triangles) << row.file;
    EXPECT_EQ(core_numbers(g).max_core, row.max_core) << row.file;
  }
}

class graphalytics : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_)) GTEST_SKIP() << "there is no corpus";
  }

  graph read(const std::string& name, std::optional<file_format> format = {}) {
    const graph_data data = read_graph(folder_ / name, {.format = format});
    labels = data.labels;
    return build_graph(data, {.device = test_device()});
  }

  [[nodiscard]] values reference(const std::string& name) const {
    values by_id(labels.size());
    std::ifstream file(folder_ / name);
    for (std::string vertex, value; file >> vertex >> value;) {
      by_id.at(labels.find(vertex).value_or(no_vertex)) = std::stod(value);
    }
    return by_id;
  }

  void expect_labels(const graph& g, std::uint32_t iterations, const std::string& name) const {
    values found;
    for (const vertex_id label : label_propagation(g, {iterations}).label.to_host()) {
      found.push_back(std::stod(labels[label]));
    }
    EXPECT_EQ(found, reference(name));
  }

  vertex_labels labels;

 private:
  std::filesystem::path folder_ = corpus_folder() / "graphalytics";
};

TEST_F(graphalytics, examples_match) {
  for (const std::string name : {"example-directed", "example-undirected"}) {
    const graph g = read(name + ".e");
    const vertex_id source = labels.find(g.directed() ? "1" : "2").value_or(no_vertex);
    expect_close(shortest_paths(g, source).distance, reference(name + "-SSSP"));
    expect_close(pagerank(g, {.iterations = 2, .use_weights = false}).rank, reference(name + "-PR"),
                 1e-6);
    expect_close(clustering_coefficients(g).coefficient, reference(name + "-LCC"), 1e-6);
    expect_labels(g, 2, name + "-CDLP");
  }
}

TEST_F(graphalytics, validation_graphs_match) {
  graph g = read("pr-undir-input", file_format::adjacency);
  expect_close(pagerank(g, {.iterations = 26}).rank, reference("pr-undir-output"), 1e-4);
  g = read("lcc-undir-input", file_format::adjacency);
  expect_close(clustering_coefficients(g).coefficient, reference("lcc-undir-output"), 1e-6);
  g = read("cdlp-undir-input", file_format::adjacency);
  expect_labels(g, 5, "cdlp-undir-output");
}

TEST(triangles, ignore_loops) {
  const graph g = graph_of({.sources = {0, 1, 2, 2, 2, 3, 1}, .targets = {1, 2, 0, 3, 2, 3, 0}});
  EXPECT_EQ(count_triangles(g), 1U);
  EXPECT_EQ(core_numbers(g).core.to_host(), (ids{2, 2, 2, 1}));
}

// Most of these vertices are too many to be hubs, so their wedges are closed by searches.
TEST(triangles, are_found_along_a_strip_under_one_hub) {
  constexpr vertex_id hub = 3000;
  edge_list edges;
  for (vertex_id v = 0; v < hub; ++v) {
    for (const vertex_id other : {std::min(v + 1, hub), std::min(v + 2, hub), hub}) {
      edges.sources.push_back(v);
      edges.targets.push_back(other);
    }
  }
  const graph g = graph_of(edges);
  const coefficients_result found = clustering_coefficients(g);
  EXPECT_EQ(found.triangles, (hub - 2) + (2 * hub - 3));
  EXPECT_EQ(found.triangles_at.to_host()[hub], 2 * hub - 3);
  EXPECT_EQ(found.triangles_at.to_host()[hub / 2], 3U + 4U);
  EXPECT_EQ(truss_numbers(g).truss.to_host(), ids(g.num_edges(), 4));
}

TEST(triangles, pass_two_to_the_31) {
  if (test_device() == device::cpu()) GTEST_SKIP() << "it takes a CPU too long";
  edge_list complete;
  for (vertex_id u = 0; u < 2346; ++u) {
    for (vertex_id v = 0; v < u; ++v) {
      complete.sources.push_back(u);
      complete.targets.push_back(v);
    }
  }
  EXPECT_EQ(count_triangles(graph_of(complete)), 2'149'201'880U);
}

TEST(pagerank, does_not_drift_from_a_warm_start) {
  graph g = graph_of({.directed = true, .sources = {0, 1, 2}, .targets = {1, 2, 0}});
  pagerank_result ranks = pagerank(g);
  g.insert_edges(ids{0}, ids{2});
  ranks = pagerank(g, {.start = ranks.rank});
  expect_close(ranks.rank, {0.3878, 0.2148, 0.3974}, 2e-4);
  g.erase_edges(ids{0}, ids{2});
  ranks = pagerank(g, {.start = ranks.rank});
  expect_close(ranks.rank, values(3, 1.0 / 3), 1e-5);
  g.insert_edges(ids{2}, ids{3});
  expect_close(pagerank(g, {.start = ranks.rank}).rank, pagerank(g).rank.to_host(), 1e-4);
}

TEST(label_propagation, says_when_it_does_not_converge) {
  EXPECT_TRUE(label_propagation(graph_of({.sources = {0, 1, 2}, .targets = {1, 2, 0}})).converged);
  EXPECT_FALSE(label_propagation(graph_of({.sources = {0}, .targets = {1}})).converged);
}

// Every source of a ring gives the same total, so any sample does.
TEST(betweenness, scales_a_sample) {
  edge_list ring;
  for (vertex_id v = 0; v < 9; ++v) {
    ring.sources.push_back(v);
    ring.targets.push_back((v + 1) % 9);
  }
  const graph g = graph_of(ring);
  EXPECT_NEAR(finite_sum(betweenness(g, {.samples = 2}).centrality), 9 * 6, 1e-9);
  EXPECT_NE(betweenness(g, {.samples = 2}).centrality.to_host(),
            betweenness(g, {.samples = 2, .seed = 1}).centrality.to_host());
  expect_close(betweenness(g, {.samples = 100}).centrality, values(9, 6));
}

// From any source of this ring of pairs, a vertex at depth d lies behind 2^(d - 1) paths.
TEST(betweenness, counts_more_paths_than_a_double_can) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  constexpr vertex_id pairs = 1100;
  edge_list ring{.directed = true};
  for (vertex_id i = 0; i < 4 * pairs; ++i) {
    ring.sources.push_back(i / 2);
    ring.targets.push_back((i / 4 + 1) % pairs * 2 + i % 2);
  }
  // A vertex at depth d has d - 1 before it; one vertex has the depth `pairs`, and two each other.
  const double inner_vertices = (pairs - 1.0) * (pairs - 2) + (pairs - 1);
  EXPECT_NEAR(finite_sum(betweenness(graph_of(ring), {.samples = 1}).centrality),
              2 * pairs * inner_vertices, 1);
}

TEST(algorithms, refuse_bad_weights) {
  for (const double weight : {-2.0, infinity}) {
    const graph g = graph_of({.directed = true,
                              .sources = {0, 0, 2, 1},
                              .targets = {1, 2, 1, 3},
                              .weights = values{2, 3, weight, 1}});
    const std::string edge = "the edge from 2 to 1";
    expect_refusal([&] { shortest_paths(g, 0); }, edge);
    expect_refusal([&] { pagerank(g); }, edge);
    expect_refusal([&] { katz(g); }, edge);
    expect_refusal([&] { modularity(g, ids(4)); }, edge);
    EXPECT_TRUE(pagerank(g, {.use_weights = false}).converged);
  }
}

TEST(algorithms, name_the_first_bad_weight_of_either_type_and_take_negative_zero) {
  for (const weight_type type : {weight_type::float32, weight_type::float64}) {
    graph g({.directed = true, .weights = type, .device = test_device()});
    g.insert_edges(ids{0, 1, 2, 2}, ids{1, 2, 0, 3}, values{-0.0, 4, infinity, -1e-30});
    expect_refusal([&] { shortest_paths(g, 0); }, "the edge from 2 to 0");
    g.erase_edges(ids{2}, ids{0});
    expect_refusal([&] { shortest_paths(g, 0); }, "the edge from 2 to 3");
    g.erase_edges(ids{2}, ids{3});
    EXPECT_EQ(shortest_paths(g, 0).distance.to_host(), (values{0, 0, 4, infinity}));
  }
}

TEST(algorithms, refuse_bad_arguments) {
  graph g = graph_of({.sources = {0, 1}, .targets = {1, 2}});
  g.erase_vertices(ids{2});
  const auto personalized = [&](const values& chances) {
    return [&g, chances] { pagerank(g, {.personalization = chances}); };
  };
  expect_refusal(personalized({0, 0, 1}), "the sum of the personalization is 0");
  expect_refusal(personalized({2, -1, 0}), "an entry of the personalization is -1");
  expect_refusal(personalized({1, std::nan(""), 0}), "the personalization");
  expect_refusal(personalized({1, 1}), "3, not 2");
  expect_refusal([&] { pagerank(g, {.start = values{0}}); }, "the sum of the start");
  expect_refusal([&] { pagerank(g, {.damping = 1}); }, "the damping is 1");
  expect_refusal([&] { pagerank(g, {.tolerance = -1}); }, "the tolerance");
  expect_refusal([&] { katz(g, {.alpha = -1}); }, "alpha is -1");
  expect_refusal([&] { shortest_paths(g, 2); }, "source 2");
  expect_refusal([&] { betweenness(g, {.samples = 0}); }, "samples");
  expect_refusal([&] { multiply(g, values(2)); }, "3, not 2");
  expect_refusal([&] { modularity(g, ids{0, 3, 0}); }, "a label is 3");
  expect_refusal([&] { modularity(g, ids{0}); }, "3, not 1");
  expect_refusal([&] { jaccard(g, ids{0}, ids{9}); }, "9 is not a vertex");
  expect_refusal([&] { jaccard(g, ids{0}, ids{}); }, "1, not 0");
}

}  // namespace
}  // namespace vespid::test
