// Eigenvectors, mixing, similarity and orders, each against its definition.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include <vespid/vespid.hpp>

#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using reals = std::vector<double>;

bool is_small(const sample_graph& sample) { return sample.arcs.size() <= 200; }

template <class Visit>
void each_arc(const sample_graph& sample, Visit visit) {
  for (const vertex_id u : sample.vertices) {
    for (const auto& [v, weight] : sample.arcs[u]) visit(u, v, weight);
  }
}

reals product(const sample_graph& sample, const reals& x, bool transposed) {
  reals y(x.size());
  each_arc(sample, [&](vertex_id u, vertex_id v, double weight) {
    y[transposed ? v : u] += weight * x[transposed ? u : v];
  });
  return y;
}

void expect_in_proportion(const reals& values, const reals& other) {
  const double factor = std::accumulate(other.begin(), other.end(), 0.0) /
                        std::accumulate(values.begin(), values.end(), 0.0);
  for (std::size_t v = 0; v < values.size(); ++v) {
    ASSERT_GE(values[v], 0);
    ASSERT_NEAR(values[v], other[v] / factor, 1e-8) << "at " << v;
  }
}

// The greatest eigenvalue is no less than the weight of any loop, or of any undirected edge.
TEST(eigenvectors, solve_their_equations) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.g.num_edges() == 0 || sample.arcs.size() > (runs_slowly() ? 50 : 200)) return;
    const eigenvector_result found = eigenvector_centrality(sample.g);
    const reals x = found.centrality.to_host();
    EXPECT_TRUE(found.converged);
    EXPECT_NEAR(std::inner_product(x.begin(), x.end(), x.begin(), 0.0), 1, 1e-12);
    expect_in_proportion(x, product(sample, x, true));
    each_arc(sample, [&](vertex_id u, vertex_id v, double weight) {
      if (!sample.g.directed() || u == v) {
        EXPECT_GE(found.eigenvalue, weight * (1 - 1e-9));
      }
    });

    const hits_result scores = hits(sample.g);
    const reals hub = scores.hub.to_host();
    const reals authority = scores.authority.to_host();
    EXPECT_NEAR(std::accumulate(hub.begin(), hub.end(), 0.0), 1, 1e-12);
    expect_in_proportion(hub, product(sample, authority, false));
    expect_in_proportion(authority, product(sample, hub, true));
  });
}

TEST(eigenvectors, of_periodic_and_empty_graphs) {
  const graph ring(
      edge_list{.sources = {0, 1, 2, 3}, .targets = {1, 2, 3, 0}, .weights = reals{1, 1, 1, 16}},
      {.directed = true, .device = test_device()});
  const eigenvector_result found = eigenvector_centrality(ring);
  EXPECT_NEAR(found.eigenvalue, 2, 1e-9);
  const double least = 1 / std::sqrt(85.0);
  expect_close(found.centrality, {8 * least, 4 * least, 2 * least, least}, 1e-8);

  const graph two_loops(edge_list{.sources = {0, 0, 1, 1}, .targets = {0, 1, 1, 2}},
                        {.directed = true, .device = test_device()});
  expect_close(eigenvector_centrality(two_loops).centrality, {0, std::sqrt(0.5), std::sqrt(0.5)});

  const graph bare({.num_vertices = 4, .device = test_device()});
  expect_close(eigenvector_centrality(bare).centrality, reals(4, 0.5));
  expect_close(hits(bare).hub, reals(4, 0));
  EXPECT_TRUE(hits(graph({.device = test_device()})).converged);
}

TEST(mixing, agrees_with_sums_over_the_arcs) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.g.num_edges() == 0) {
      EXPECT_TRUE(std::isnan(degree_assortativity(sample.g)));
      return;
    }
    reals out(sample.arcs.size());
    reals in(sample.arcs.size());
    ids parity(sample.arcs.size());
    double mutual = 0;
    each_arc(sample, [&](vertex_id u, vertex_id v, double) {
      const double ends = u == v && !sample.g.directed() ? 2 : 1;
      out[u] += ends;
      in[v] += ends;
      parity[u] = u % 2;
      parity[v] = v % 2;
      if (u != v && sample.arcs[v].contains(u)) ++mutual;
    });
    const auto arcs = static_cast<double>(sample.g.num_arcs());
    const auto mean = [&](auto term) {
      double sum = 0;
      each_arc(sample, [&](vertex_id u, vertex_id v, double) { sum += term(u, v); });
      return sum / arcs;
    };
    const double x = mean([&](auto u, auto) { return out[u]; });
    const double y = mean([&](auto, auto v) { return in[v]; });
    EXPECT_NEAR(degree_assortativity(sample.g),
                mean([&](auto u, auto v) { return (out[u] - x) * (in[v] - y); }) /
                    std::sqrt(mean([&](auto u, auto) { return std::pow(out[u] - x, 2); }) *
                              mean([&](auto, auto v) { return std::pow(in[v] - y, 2); })),
                1e-9);

    const double from_odd = mean([](auto u, auto) { return u % 2; });
    const double to_odd = mean([](auto, auto v) { return v % 2; });
    const double by_chance = from_odd * to_odd + (1 - from_odd) * (1 - to_odd);
    const double inside = mean([](auto u, auto v) { return u % 2 == v % 2 ? 1 : 0; });
    EXPECT_NEAR(group_assortativity(sample.g, parity), (inside - by_chance) / (1 - by_chance),
                1e-9);
    if (sample.g.directed()) {
      EXPECT_EQ(reciprocity(sample.g).overall, mutual / arcs);
    }
  });
}

TEST(most_similar, are_the_best_of_all_pairs) {
  for_each_sample([](const sample_graph& sample) {
    ids some = sample.vertices;
    some.resize(std::min<std::size_t>(some.size(), is_small(sample) ? 20 : 2));
    ids similar;
    reals scores;
    for (const vertex_id u : some) {
      std::vector<std::pair<double, vertex_id>> likes;
      for (const vertex_id v : sample.vertices) {
        const auto shared = std::ranges::count_if(
            sample.arcs[v], [&](const auto& arc) { return sample.arcs[u].contains(arc.first); });
        const auto lesser = std::min(sample.arcs[u].size(), sample.arcs[v].size());
        if (u != v && shared > 0) likes.emplace_back(-static_cast<double>(shared) / lesser, v);
      }
      std::ranges::sort(likes);
      likes.resize(std::min<std::size_t>(likes.size(), 4));
      for (const auto& [negated, v] : likes) {
        similar.push_back(v);
        scores.push_back(-negated);
      }
    }
    const auto found = most_similar(sample.g, {some, 4, similarity_measure::overlap});
    EXPECT_EQ(found.similar.to_host(), similar);
    expect_close(found.similarity, scores, 0);
    expect_close(similarity(sample.g, found.vertices, found.similar, similarity_measure::overlap),
                 scores, 0);
  });
}

TEST(weighted_clustering, is_a_sum_over_pairs_of_neighbors) {
  for_each_sample([](const sample_graph& sample) {
    if (!is_small(sample)) return;
    double greatest = 0;
    each_arc(sample, [&](vertex_id, vertex_id, double w) { greatest = std::max(greatest, w); });
    const auto side = [&](vertex_id u, vertex_id v, bool by_weight) {
      const auto one_way = [&](vertex_id from, vertex_id to) {
        if (!sample.arcs[from].contains(to)) return 0.0;
        return by_weight ? std::cbrt(sample.arcs[from].at(to) / greatest) : 1;
      };
      return one_way(u, v) + one_way(v, u);
    };
    const auto neighbors = sample.simple();
    reals expected(sample.arcs.size());
    for (const vertex_id u : sample.vertices) {
      double possible = 0;
      for (const vertex_id v : neighbors[u]) {
        for (const vertex_id w : neighbors[u]) {
          if (v == w) continue;
          expected[u] += side(u, v, true) * side(v, w, true) * side(w, u, true);
          possible += 2 * side(u, v, false) * side(w, u, false);
        }
      }
      if (expected[u] > 0) expected[u] /= possible;
    }
    expect_close(weighted_clustering(sample.g), expected);
  });
}

TEST(directed_cores, are_what_peeling_leaves) {
  for_each_sample([](const sample_graph& sample) {
    if (!sample.g.directed()) return;
    std::vector<std::uint32_t> core(sample.arcs.size());
    std::vector<bool> is_gone(sample.arcs.size());
    for (std::uint32_t k = 1, left = sample.vertices.size(); left > 0;) {
      std::vector<std::uint32_t> degree(core.size());
      each_arc(sample, [&](vertex_id u, vertex_id v, double) {
        if (u == v || is_gone[u] || is_gone[v]) return;
        ++degree[u];
        ++degree[v];
      });
      const std::uint32_t before = left;
      for (const vertex_id v : sample.vertices) {
        if (is_gone[v] || degree[v] >= k) continue;
        is_gone[v] = true;
        core[v] = k - 1;
        --left;
      }
      if (left == before) ++k;
    }
    EXPECT_EQ(directed_core_numbers(sample.g).core.to_host(), core);
  });
}

TEST(topological_order, goes_by_the_longest_path_to_each_vertex) {
  for_each_sample([](const sample_graph& sample) {
    edge_list falling{.num_vertices = sample.g.id_bound(), .directed = true};
    std::vector<std::uint32_t> generation(sample.arcs.size());
    for (vertex_id u = sample.arcs.size(); u-- > 0;) {
      for (const auto& [v, weight] : sample.arcs[u]) {
        if (v >= u) continue;
        falling.sources.push_back(u);
        falling.targets.push_back(v);
        generation[v] = std::max(generation[v], generation[u] + 1);
      }
    }
    ids order(generation.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](vertex_id v) { return std::pair(generation[v], v); });
    const topological_result found = topological_order(graph(falling, {.device = test_device()}));
    EXPECT_EQ(found.generation.to_host(), generation);
    EXPECT_EQ(found.order.to_host(), order);
    if (!sample.g.directed() || sample.g.num_edges() > 0) {
      expect_refusal([&] { topological_order(sample.g); },
                     sample.g.directed() ? "lies on a cycle" : "needs a directed graph");
    }
  });
}

}  // namespace
}  // namespace vespid::test
