// The algorithms that Boost.Graph lacks, against their definitions written out plainly.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include <vespid/vespid.hpp>

#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using values = std::vector<double>;

values product(const sample_graph& sample, const values& x, const multiply_options& options) {
  values y(x.size());
  for (const vertex_id u : sample.vertices) {
    for (const auto& [v, weight] : sample.arcs[u]) {
      y[options.transposed ? v : u] +=
          (options.use_weights ? weight : 1) * x[options.transposed ? u : v];
    }
  }
  return y;
}

// 0 for some vertices, and for all that are erased.
values uneven(const sample_graph& sample) {
  values x(sample.arcs.size());
  for (const vertex_id v : sample.vertices) x[v] = (v + 1) % 7 / 3.0;
  return x;
}

values ones(const sample_graph& sample) {
  values x(sample.arcs.size());
  for (const vertex_id v : sample.vertices) x[v] = 1;
  return x;
}

ids common(const std::set<vertex_id>& a, const std::set<vertex_id>& b) {
  if (a.size() > b.size()) return common(b, a);
  ids both;
  std::ranges::copy_if(a, std::back_inserter(both), [&](vertex_id v) { return b.contains(v); });
  return both;
}

TEST(multiply, is_the_matrix_product) {
  for_each_sample([](const sample_graph& sample) {
    const values x = uneven(sample);
    for (const multiply_options options :
         {multiply_options{}, {.transposed = true}, {.use_weights = false}}) {
      expect_close(multiply(sample.g, x, options), product(sample, x, options));
    }
    EXPECT_TRUE(multiply(sample.g, x).to_host() == multiply(sample.g, x).to_host());
  });
}

values walk(const sample_graph& sample, values jump, bool use_weights, int steps) {
  const double total = std::accumulate(jump.begin(), jump.end(), 0.0);
  for (const vertex_id v : sample.vertices) jump[v] /= total;
  const values leaving = product(sample, ones(sample), {.use_weights = use_weights});
  values rank = jump;
  for (int step = 0; step < steps; ++step) {
    double stuck = 0;
    for (const vertex_id v : sample.vertices) {
      if (leaving[v] > 0) rank[v] /= leaving[v];
      if (leaving[v] == 0) stuck += rank[v];
    }
    rank = product(sample, rank, {.transposed = true, .use_weights = use_weights});
    for (const vertex_id v : sample.vertices)
      rank[v] = 0.85 * rank[v] + (0.15 + 0.85 * stuck) * jump[v];
  }
  return rank;
}

TEST(pagerank, follows_the_walk) {
  for_each_sample([](const sample_graph& sample) {
    expect_close(pagerank(sample.g, {.iterations = 4, .use_weights = false}).rank,
                 walk(sample, ones(sample), false, 4), 1e-6);
    const values jump = uneven(sample);
    expect_close(
        pagerank(sample.g, {.tolerance = 0, .iterations = 4, .personalization = jump}).rank,
        walk(sample, jump, true, 4));
  });
}

// A GPU renames the hubs of a graph of this many ids, for a run of several iterations.
TEST(pagerank, follows_the_walk_on_a_large_graph_with_hubs) {
  if (test_device().kind() != device_kind::cuda) GTEST_SKIP() << "only a GPU renames hubs";
  constexpr vertex_id count = 530'000;
  std::mt19937 random(5);
  for (const bool in_edges : {false, true}) {
    sample_graph sample{.g = graph({.directed = true,
                                    .in_edges = in_edges,
                                    .num_vertices = count,
                                    .device = test_device()}),
                        .arcs = {count, std::map<vertex_id, double>()},
                        .vertices = ids(count)};
    std::iota(sample.vertices.begin(), sample.vertices.end(), 0);
    ids sources;
    ids targets;
    values weights;
    for (int i = 0; i < 50'000; ++i) {
      sources.push_back(random() % (1 + (count >> random() % 16)) * 7919 % count);
      targets.push_back(i % 2 == 0 ? random() % count : sources[random() % sources.size()]);
      weights.push_back(1 + (random() % 5));
      sample.arcs[sources.back()][targets.back()] = weights.back();
    }
    sample.g.insert_edges(sources, targets, weights);
    expect_close(pagerank(sample.g, {.iterations = 8, .use_weights = in_edges}).rank,
                 walk(sample, ones(sample), in_edges, 8), 1e-6);
  }
}

TEST(pagerank, converges_and_resumes) {
  for_each_sample([](const sample_graph& sample) {
    if (sample.arcs.size() != 50) return;
    const pagerank_result cold = pagerank(sample.g, {.tolerance = 1e-12});
    EXPECT_TRUE(cold.converged);
    expect_close(cold.rank, walk(sample, ones(sample), true, 200));
    const pagerank_result warm = pagerank(sample.g, {.start = cold.rank});
    EXPECT_TRUE(warm.converged);
    EXPECT_EQ(warm.iterations, 1U);
    EXPECT_FALSE(pagerank(sample.g, {.max_iterations = 2}).converged);
  });
}

TEST(katz, counts_walks) {
  for_each_sample([](const sample_graph& sample) {
    double greatest = 0;
    for (const double weight : product(sample, ones(sample), {.transposed = true}))
      greatest = std::max(greatest, weight);
    const katz_result found = katz(sample.g, {.max_iterations = 4});
    EXPECT_NEAR(found.alpha * (1 + greatest), 1, 1e-12);
    values x = ones(sample);
    for (int step = 0; step < 4; ++step) {
      x = product(sample, x, {.transposed = true});
      for (const vertex_id v : sample.vertices) x[v] = found.alpha * x[v] + 1;
    }
    expect_close(found.centrality, x);
  });
}

TEST(katz, solves_its_equation_by_default) {
  for_each_sample([](const sample_graph& sample) {
    const katz_result found = katz(sample.g);
    EXPECT_TRUE(found.converged);
    values next = product(sample, found.centrality.to_host(), {.transposed = true});
    for (const vertex_id v : sample.vertices) next[v] = found.alpha * next[v] + 1;
    expect_close(found.centrality, next, 1e-6);
  });
}

TEST(triangles, are_all_found) {
  for_each_sample([](const sample_graph& sample) {
    const auto lists = sample.simple();
    std::vector<std::uint64_t> at(lists.size());
    values coefficient(lists.size());
    double paths = 0;
    for (const vertex_id u : sample.vertices) {
      const auto degree = static_cast<double>(lists[u].size());
      paths += degree * (degree - 1) / 2;
      for (const vertex_id v : lists[u]) {
        for (const vertex_id w : common(lists[u], lists[v])) {
          at[u] += v < w ? 1 : 0;
          if (sample.arcs[v].contains(w)) coefficient[u] += 1 / (degree * (degree - 1));
        }
      }
    }
    const std::uint64_t corners = std::accumulate(at.begin(), at.end(), std::uint64_t{0});
    EXPECT_EQ(count_triangles(sample.g), corners / 3);
    const coefficients_result found = clustering_coefficients(sample.g);
    EXPECT_EQ(found.triangles, corners / 3);
    EXPECT_TRUE(found.triangles_at.to_host() == at);
    expect_close(found.coefficient, coefficient);
    EXPECT_NEAR(found.transitivity, corners == 0 ? 0 : corners / paths, 1e-12);
    EXPECT_NEAR(found.average_coefficient * sample.g.num_vertices(),
                std::accumulate(coefficient.begin(), coefficient.end(), 0.0), 1e-8);
  });
}

TEST(truss_numbers, match_plain_peeling) {
  for_each_sample([](const sample_graph& sample) {
    auto lists = sample.simple();
    std::map<std::pair<vertex_id, vertex_id>, std::uint32_t> expected;
    std::uint32_t greatest = 0;
    for (std::uint32_t k = 2; !std::ranges::all_of(lists, &std::set<vertex_id>::empty);) {
      const std::size_t before = expected.size();
      for (const vertex_id u : sample.vertices) {
        for (const vertex_id v : ids(lists[u].upper_bound(u), lists[u].end())) {
          if (common(lists[u], lists[v]).size() + 2 > k) continue;
          greatest = expected[{u, v}] = k;
          lists[u].erase(v);
          lists[v].erase(u);
        }
      }
      if (expected.size() == before) ++k;
    }
    const truss_result found = truss_numbers(sample.g);
    const ids sources = found.sources.to_host();
    const ids targets = found.targets.to_host();
    const ids truss = found.truss.to_host();
    ASSERT_EQ(truss.size(), expected.size());
    for (std::size_t e = 0; const auto& [ends, k] : expected) {
      ASSERT_TRUE(ends == std::pair(sources[e], targets[e]));
      ASSERT_EQ(truss[e++], k);
    }
    EXPECT_EQ(found.max_truss, greatest);
  });
}

TEST(label_propagation, takes_the_most_frequent_label) {
  for_each_sample([](const sample_graph& sample) {
    ids label(sample.arcs.size(), no_vertex);
    for (const vertex_id v : sample.vertices) label[v] = v;
    for (int step = 0; step < 3; ++step) {
      std::vector<std::map<vertex_id, int>> votes(label.size());
      for (const vertex_id u : sample.vertices) {
        for (const auto& [v, weight] : sample.arcs[u]) {
          if (u == v) continue;
          ++votes[u][label[v]];
          ++votes[v][label[u]];
        }
      }
      for (const vertex_id v : sample.vertices) {
        if (votes[v].empty()) continue;
        label[v] =
            std::ranges::max_element(votes[v], {}, &std::pair<const vertex_id, int>::second)->first;
      }
    }
    const auto found = label_propagation(sample.g, {.max_iterations = 3});
    EXPECT_TRUE(found.label.to_host() == label);
    std::set<vertex_id> distinct(label.begin(), label.end());
    distinct.erase(no_vertex);
    EXPECT_EQ(found.count, distinct.size());
  });
}

TEST(modularity, follows_its_definition) {
  for_each_sample([](const sample_graph& sample) {
    ids label(sample.arcs.size(), no_vertex);
    for (const vertex_id v : sample.vertices) label[v] = v / 10;
    values leaving(label.size());
    values entering(label.size());
    double inside = 0;
    double total = 0;
    for (const vertex_id u : sample.vertices) {
      for (auto [v, weight] : sample.arcs[u]) {
        if (u == v && !sample.g.directed()) weight *= 2;
        total += weight;
        inside += label[u] == label[v] ? weight : 0;
        leaving[label[u]] += weight;
        entering[label[v]] += weight;
      }
    }
    const double pairs = std::inner_product(leaving.begin(), leaving.end(), entering.begin(), 0.0);
    EXPECT_NEAR(modularity(sample.g, label, {.resolution = 1.5}),
                total == 0 ? 0 : inside / total - 1.5 * pairs / (total * total), 1e-9);
  });
}

TEST(jaccard, compares_lists) {
  for_each_sample([](const sample_graph& sample) {
    ids first;
    ids second;
    values expected;
    const std::size_t count = std::min<std::size_t>(sample.vertices.size(), 12);
    for (std::size_t i = 0; i < count * count; ++i) {
      first.push_back(sample.vertices[i / count]);
      second.push_back(sample.vertices[i % count]);
      auto either = sample.arcs[first[i]];
      either.insert(sample.arcs[second[i]].begin(), sample.arcs[second[i]].end());
      const std::size_t shared =
          sample.arcs[first[i]].size() + sample.arcs[second[i]].size() - either.size();
      expected.push_back(shared == 0 ? 0 : static_cast<double>(shared) / either.size());
    }
    expect_close(jaccard(sample.g, first, second), expected);
  });
}

}  // namespace
}  // namespace vespid::test
