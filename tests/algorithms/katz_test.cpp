// Katz centrality where alpha is near its bound, against closed forms.
#include <vespid/algorithms/katz.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "sample_graphs.hpp"
#include "test_device.hpp"
#include "weighted_edges.hpp"

namespace vespid::test {
namespace {

using values = std::vector<double>;

weighted_edges path(vertex_id size, double weight) {
  weighted_edges all;
  for (vertex_id v = 1; v < size; ++v) all.add(v - 1, v, weight);
  return all;
}

katz_result converged_katz(const graph& g, const katz_options& options = {}) {
  katz_result found = katz(g, options);
  EXPECT_TRUE(found.converged);
  EXPECT_LE(found.iterations, options.max_iterations);
  return found;
}

TEST(katz, converges_beside_one_heavy_edge) {
  const weighted_edges all{{0, 1, 2, 4}, {1, 2, 3, 5}, {500, 1, 1, 1}};
  graph g = all.build();
  g.erase_vertices(std::vector<vertex_id>{5});
  const katz_result found = converged_katz(g);
  EXPECT_DOUBLE_EQ(found.alpha, 1.0 / 502);
  // From numpy.linalg.solve.
  expect_close(found.centrality, {251.37493709, 251.37643684, 1.5027478692, 1.0029935217, 1, 0},
               1e-8);
}

TEST(katz, converges_on_cliques) {
  for (const vertex_id size : {2, 30, 101}) {
    weighted_edges clique;
    for (vertex_id u = 0; u < size; ++u) {
      for (vertex_id v = 0; v < u; ++v) clique.add(u, v);
    }
    expect_close(converged_katz(clique.build()).centrality, values(size, size), 1e-7);
  }
}

TEST(katz, converges_on_a_star_with_a_heavy_loop) {
  constexpr vertex_id leaves = 3000;
  constexpr double loop = 1e6;
  weighted_edges star;
  star.add(0, 0, loop);
  for (vertex_id leaf = 1; leaf <= leaves; ++leaf) star.add(0, leaf);
  const double alpha = 1 / (1 + loop + leaves);
  const double hub = (1 + alpha * leaves) / (1 - alpha * loop - alpha * alpha * leaves);
  values expected(leaves + 1, 1 + alpha * hub);
  expected[0] = hub;
  expect_close(converged_katz(star.build()).centrality, expected, 1e-8);
}

TEST(katz, converges_on_directed_cycles_of_uneven_weights) {
  for (const vertex_id size : {2, 3, 7, 20}) {
    weighted_edges cycle;
    for (vertex_id v = 0; v < size; ++v) cycle.add(v, (v + 1) % size, 1e5 - v);
    const katz_result found = converged_katz(cycle.build(true));
    EXPECT_DOUBLE_EQ(found.alpha, 1 / (1 + 1e5)) << size;

    // One turn round the cycle maps the first value x to `added + kept * x`.
    double added = 0;
    double kept = 1;
    for (const double weight : cycle.weights) {
      added = 1 + found.alpha * weight * added;
      kept *= found.alpha * weight;
    }
    values expected{added / (1 - kept)};
    for (vertex_id v = 1; v < size; ++v) {
      expected.push_back(1 + found.alpha * cycle.weights[v - 1] * expected.back());
    }
    expect_close(found.centrality, expected, 1e-6);
  }
}

// A product carries a value along one arc, so no iteration can finish a path before its length.
TEST(katz, lowers_the_default_alpha_only_where_no_method_converges) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  constexpr double weight = 1e6;
  for (const auto& [size, alpha] : {std::pair{900, 1 / (1 + weight)}, {1500, 0.9 / weight}}) {
    const katz_result found = converged_katz(path(size, weight).build(true));
    EXPECT_DOUBLE_EQ(found.alpha, alpha);
    values expected(size, 1);
    for (int v = 1; v < size; ++v) expected[v] += alpha * weight * expected[v - 1];
    expect_close(found.centrality, expected, 1e-6);
  }
}

// Adding 1 to these weights is lost in rounding, and the sum of two of the last overflows.
TEST(katz, converges_with_weights_of_any_size) {
  for (const double weight : {1e15, 1e18, 1e300, std::numeric_limits<double>::max()}) {
    weighted_edges triangle = path(3, weight);
    triangle.add(2, 0, weight);
    expect_close(converged_katz(triangle.build(), {.max_iterations = 250}).centrality,
                 values(3, 10), 1e-7);
  }
  expect_close(converged_katz(path(2, 1e-300).build()).centrality, {1, 1});
}

TEST(katz, keeps_a_given_alpha_and_says_when_it_does_not_converge) {
  const graph triangle = weighted_edges{{0, 1, 2}, {1, 2, 0}, {1, 1, 1}}.build();
  expect_close(converged_katz(triangle, {.alpha = 0.4999}).centrality, values(3, 5000), 1e-8);
  // Past 0.5 the equation has a solution, but it is negative and counts no walks.
  for (const double alpha : {0.5, 0.51}) {
    const katz_result found = katz(triangle, {.alpha = alpha, .max_iterations = 100});
    EXPECT_FALSE(found.converged);
    EXPECT_EQ(found.alpha, alpha);
    EXPECT_EQ(found.iterations, 100U);
    EXPECT_GT(std::ranges::min(found.centrality.to_host()), 100);
  }
  expect_refusal([&] { katz(triangle, {.alpha = 1e30}); }, "overflow");
}

}  // namespace
}  // namespace vespid::test
