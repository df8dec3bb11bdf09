#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include <vespid/algorithms/mining/gaussian_mixture.hpp>
#include <vespid/algorithms/mining/kmeans.hpp>
#include <vespid/algorithms/mining/pca.hpp>
#include <vespid/algorithms/mining/spectral.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

#include "../weighted_edges.hpp"
#include "known_answers.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using detail::mix;
using floats = std::vector<float>;
using doubles = std::vector<double>;

// As in known_answers.py.
floats blobs(std::size_t count, std::size_t columns, std::size_t clusters) {
  floats values(count * columns);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto center = mix(1'000'000 + i / columns % clusters * columns + i % columns) % 2048;
    values[i] = static_cast<float>(center + mix(i) % 1024 + mix(i + 1) % 512) / 256;
  }
  return values;
}

double checksum(const device_array<std::uint32_t>& labels) {
  double sum = 0;
  double place = 0;
  for (const std::uint32_t label : labels.to_host()) sum += ++place * label;
  return sum;
}

void expect_near(const doubles& found, const doubles& expected, double tolerance = 1e-9) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], tolerance) << i;
}

void expect_refusal(const std::string& cause, const std::function<void()>& call) {
  try {
    call();
    ADD_FAILURE() << "no error about: " << cause;
  } catch (const invalid_input& problem) {
    EXPECT_NE(std::string(problem.what()).find(cause), std::string::npos) << problem.what();
  }
}

kmeans_result run(const floats& values, std::size_t columns, kmeans_options options) {
  options.records.device = test_device();
  return kmeans({values, columns}, options);
}

mixture_result fit(const floats& values, std::size_t columns, mixture_options options) {
  options.records.device = test_device();
  return gaussian_mixture({values, columns}, options);
}

pca_result analyse(const floats& values, std::size_t columns, pca_options options = {}) {
  options.records.device = test_device();
  return pca({values, columns}, options);
}

TEST(kmeans, agrees_with_scikit_learn) {
  const floats narrow = blobs(1500, 4, 3);
  const auto few = run(narrow, 4, {.clusters = 5, .centers = {&narrow[0], &narrow[20]}});
  expect_near(few.centers, sklearn::few_first_centers);
  EXPECT_NEAR(few.inertia, sklearn::few_inertia, 1e-6);
  EXPECT_EQ(few.iterations, sklearn::few_iterations);
  EXPECT_EQ(checksum(few.label), sklearn::few_labels);
  EXPECT_EQ(std::reduce(few.sizes.begin(), few.sizes.end()), 1500U);
  EXPECT_TRUE(few.converged);

  const floats wide = blobs(900, 37, 7);
  const auto many = run(wide, 37, {.clusters = 19, .centers = {&wide[0], &wide[19 * 37]}});
  expect_near({&many.centers[0], &many.centers[20]}, sklearn::many_first_centers);
  EXPECT_NEAR(many.inertia, sklearn::many_inertia, 1e-6);
  EXPECT_EQ(many.iterations, sklearn::many_iterations);
  EXPECT_EQ(checksum(many.label), sklearn::many_labels);
}

TEST(kmeans, seeding_finds_small_distant_clusters) {
  floats values = blobs(400, 1, 1);
  for (int i = 1; i <= 5; ++i) values[i * 70] = static_cast<float>(i) * 1e4F;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const auto found = run(values, 1, {.clusters = 6, .max_iterations = 1, .seed = seed});
    EXPECT_EQ(std::count(found.sizes.begin(), found.sizes.end(), 1U), 5) << seed;
  }
}

TEST(kmeans, keeps_the_best_start_and_says_when_it_stops_early) {
  const floats values = blobs(300, 2, 9);
  const auto one = run(values, 2, {.clusters = 7, .max_iterations = 1});
  EXPECT_FALSE(one.converged);
  EXPECT_LT(run(values, 2, {.clusters = 7, .max_iterations = 1, .starts = 12}).inertia,
            one.inertia);
}

TEST(kmeans, ties_go_to_the_first_centre_and_an_empty_cluster_stays) {
  const auto found = run({0, 2}, 1, {.clusters = 2, .centers = {1, 1}});
  EXPECT_EQ(found.sizes, (std::vector<std::uint64_t>{2, 0}));
  EXPECT_EQ(found.centers, (doubles{1, 1}));
}

TEST(kmeans, refuses_bad_input) {
  expect_refusal("more clusters (3) than points (2)", [] { run({1, 2}, 1, {.clusters = 3}); });
  expect_refusal("than distinct points (2)", [] { run({1, 2, 1, 2}, 1, {.clusters = 3}); });
  expect_refusal("at least one cluster", [] { run({1}, 1, {.clusters = 0}); });
  expect_refusal("no points", [] { run({}, 2, {}); });
  expect_refusal("whole records", [] { run({1, 2, 3}, 2, {}); });
  expect_refusal("point 1 has the value nan in column 0", [] { run({1, 2, NAN, 4}, 2, {}); });
  expect_refusal("in magnitude", [] { run({1e30F}, 1, {}); });
  expect_refusal("scale them up", [] { run({0, 1e-25F}, 1, {.clusters = 2}); });
  expect_refusal("tolerance", [] { run({1}, 1, {.clusters = 1, .tolerance = -1}); });
  expect_refusal("centres have 2", [] { run({1}, 1, {.clusters = 1, .centers = {1, 2}}); });
}

TEST(gaussian_mixture, agrees_with_scikit_learn) {
  const floats values = blobs(1500, 4, 3);
  mixture_model start{{0.5, 0.25, 0.25}, {&values[0], &values[4]}, doubles(48)};
  start.means.insert(start.means.end(), &values[12], &values[20]);
  for (std::size_t i = 0; i < 12; ++i) start.covariances[i * 4 + i % 4] = 1;

  const auto found = fit(values, 4, {.clusters = 3, .tolerance = 1e-6, .start = start});
  expect_near(found.model.weights, sklearn::mixture_weights);
  expect_near(found.model.means, sklearn::mixture_means);
  expect_near(found.model.covariances, sklearn::mixture_covariances);
  EXPECT_NEAR(found.log_likelihood, sklearn::mixture_log_likelihood, 1e-9);
  EXPECT_EQ(found.iterations, sklearn::mixture_iterations);
  EXPECT_EQ(checksum(found.label), sklearn::mixture_labels);
  EXPECT_TRUE(found.converged);

  EXPECT_FALSE(fit(values, 4, {.clusters = 3, .max_iterations = 2, .start = start}).converged);
}

TEST(gaussian_mixture, starts_from_kmeans) {
  const auto found = fit({0, 100, 2, 106, 103}, 1, {.clusters = 2, .regularization = 0});
  const std::uint32_t low = found.label.to_host()[0];
  const auto in_order = [low](const doubles& pair) { return doubles{pair[low], pair[1 - low]}; };
  expect_near(in_order(found.model.weights), {0.4, 0.6});
  expect_near(in_order(found.model.means), {1, 103});
  expect_near(in_order(found.model.covariances), {1, 6});
}

TEST(gaussian_mixture, of_one_wide_cluster_has_the_variances_of_the_columns) {
  const floats values = blobs(300, 60, 1);
  const auto found = fit(values, 60, {.regularization = 0});
  double trace = 0;
  for (std::size_t i = 0; i < 60; ++i) trace += found.model.covariances[i * 61];
  EXPECT_NEAR(trace * 300 / 299, analyse(values, 60).total_variance, 1e-9);
}

TEST(gaussian_mixture, refuses_bad_input) {
  expect_refusal("more clusters", [] { fit({1, 2}, 1, {.clusters = 3}); });
  expect_refusal("singular", [] { fit({1, 5, 2, 5}, 2, {.regularization = 0}); });
  expect_refusal("add up to 2", [] { fit({1, 2}, 1, {.start = mixture_model{{2}, {0}, {1}}}); });
  expect_refusal("definite", [] { fit({1, 2}, 1, {.start = mixture_model{{1}, {0}, {NAN}}}); });
}

TEST(pca, agrees_with_scikit_learn_even_far_from_the_origin) {
  for (const float offset : {0.0F, 30'000.0F}) {
    floats values = blobs(1500, 4, 3);
    for (float& value : values) value += offset;
    pca_result found = analyse(values, 4, {.components = 3});
    for (double& mean : found.mean) mean -= offset;
    expect_near(found.mean, sklearn::pca_mean);
    expect_near(found.components, sklearn::pca_components);
    expect_near(found.variances, sklearn::pca_variances);
    EXPECT_NEAR(found.variances[0] / found.total_variance, sklearn::pca_first_ratio, 1e-9);
    const floats scores = found.scores.to_host();
    expect_near({scores.end() - 3, scores.end()}, sklearn::pca_last_scores, 1e-6);
  }
}

TEST(pca, refuses_bad_input) {
  expect_refusal("two points", [] { analyse({1, 2}, 2); });
  expect_refusal("not 3", [] { analyse({1, 2, 3, 4}, 2, {.components = 3}); });
  expect_refusal("the limit is 4096", [] { analyse(floats(2 * 4097), 4097); });
}

TEST(mining, streaming_changes_no_bit) {
  const floats values = blobs(700, 3, 4);
  const record_set_options small{.max_memory = 3000};
  const auto streamed = run(values, 3, {.clusters = 4, .records = small});
  const auto whole = run(values, 3, {.clusters = 4});
  EXPECT_EQ(streamed.centers, whole.centers);
  EXPECT_EQ(streamed.label.to_host(), whole.label.to_host());
  EXPECT_EQ(fit(values, 3, {.clusters = 2, .records = small}).model.covariances,
            fit(values, 3, {.clusters = 2}).model.covariances);
  EXPECT_EQ(analyse(values, 3, {.records = small}).scores.to_host(),
            analyse(values, 3).scores.to_host());
}

using edges = weighted_edges;

edges ring(vertex_id size) {
  edges list;
  for (vertex_id v = 0; v < size; ++v) list.add(v, (v + 1) % size);
  return list;
}

TEST(spectral, finds_the_eigenvalues_of_a_ring) {
  const graph g = ring(120).build();
  const auto found = spectral_clustering(g, {.clusters = 3});
  const double second = std::cos(2 * std::numbers::pi / 120);
  expect_near(found.eigenvalues, {1, second, second});
  EXPECT_TRUE(found.converged);
  EXPECT_FALSE(spectral_clustering(g, {.clusters = 3, .max_iterations = 5}).converged);
}

// Vertex v of 200 is in cluster v % 4.
edges planted_clusters() {
  edges list;
  for (vertex_id v = 0; v < 200; ++v) {
    for (vertex_id i = 0; i < 8; ++i) list.add(v, mix(v * 8 + i) % 50 * 4 + v % 4);
    list.add(v, mix(v) % 200);
  }
  return list;
}

TEST(spectral, recovers_planted_clusters_whatever_the_directions) {
  const edges list = planted_clusters();
  std::vector<vertex_id> planted(200);
  for (vertex_id v = 0; v < 200; ++v) planted[v] = v % 4;
  const auto found = spectral_clustering(list.build(), {.clusters = 4});
  EXPECT_EQ(found.community.to_host(), planted);
  EXPECT_EQ(found.count, 4U);
  EXPECT_EQ(spectral_clustering(list.build(true), {.clusters = 4}).community.to_host(), planted);
}

TEST(spectral, adds_the_weights_of_opposite_arcs) {
  const edges arcs{{0, 1, 2, 3, 1, 3, 2}, {1, 0, 3, 2, 2, 0, 2}, {100, 1, 100, 1, 5, 5, 7}};
  const edges sums{{0, 2, 1, 3, 2}, {1, 3, 2, 0, 2}, {101, 101, 5, 5, 7}};
  const auto found = spectral_clustering(arcs.build(true));
  EXPECT_EQ(found.community.to_host(), (std::vector<vertex_id>{0, 0, 1, 1}));
  expect_near(found.eigenvalues, spectral_clustering(sums.build()).eigenvalues);

  const edges counts{sums.sources, sums.targets, {2, 2, 1, 1, 1}};
  expect_near(spectral_clustering(arcs.build(true), {.use_weights = false}).eigenvalues,
              spectral_clustering(counts.build()).eigenvalues);

  const edges heaviest{{0, 1, 1}, {1, 0, 2}, doubles(3, std::numeric_limits<double>::max())};
  expect_near(spectral_clustering(heaviest.build(true), {.clusters = 3}).eigenvalues, {1, 0, -1});
  const edges cancelling{{0, 1}, {1, 0}, {5, -1}};
  expect_refusal("from 1 to 0", [&] { spectral_clustering(cancelling.build(true)); });
}

TEST(spectral, cuts_light_edges_and_leaves_out_vertices_without_edges) {
  edges list = ring(6);
  list.weights[1] = list.weights[4] = 0.01;
  list.add(6, 7);
  graph g = list.build();
  g.erase_vertices(std::vector<vertex_id>{7});
  EXPECT_EQ(spectral_clustering(g).community.to_host(),
            (std::vector<vertex_id>{0, 0, 1, 1, 1, 0, no_vertex, no_vertex}));
  expect_near(spectral_clustering(g, {.use_weights = false}).eigenvalues, {1, 0.5});
}

TEST(spectral, copes_with_hubs) {
  edges list;
  for (vertex_id v = 1; v <= 1100; ++v) list.add(0, v);
  expect_near(spectral_clustering(list.build(), {.clusters = 1}).eigenvalues, {1});
}

TEST(spectral, divides_the_large_component_among_many_small_ones) {
  edges list = planted_clusters();
  const doubles alone = spectral_clustering(list.build(), {.clusters = 4}).eigenvalues;
  for (vertex_id v = 200; v < 280; v += 2) list.add(v, v + 1);
  list.add(0, 200);
  list.weights.back() = 0;

  const auto found = spectral_clustering(list.build(), {.clusters = 4});
  expect_near(found.eigenvalues, alone);
  EXPECT_EQ(found.small_components, 40U);
  const std::vector<vertex_id> community = found.community.to_host();
  for (vertex_id v = 0; v < 280; ++v) EXPECT_EQ(community[v], v < 200 ? v % 4 : community[v ^ 1]);
  for (vertex_id c = 0; c < 4; ++c) EXPECT_EQ(std::ranges::count(community, c), 70);
}

TEST(spectral, gives_components_of_like_size_their_own_clusters_while_there_are_any) {
  edges list = ring(9);
  for (vertex_id v = 9; v < 15; ++v) list.add(v, (v / 3 * 3) + ((v + 1) % 3));
  EXPECT_EQ(spectral_clustering(list.build(), {.clusters = 3}).community.to_host(),
            (std::vector<vertex_id>{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2}));
  EXPECT_EQ(spectral_clustering(list.build(), {.clusters = 2}).community.to_host(),
            (std::vector<vertex_id>{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1}));
}

// The updates turn a ring, under many edges that come and go, into the planted clusters.
TEST(spectral, follows_a_graph_through_many_updates) {
  const edges planted = planted_clusters();
  graph g = ring(230).build();
  for (vertex_id round = 0; round < 10; ++round) {
    edges passing;
    for (vertex_id v = 0; v < 230; ++v)
      passing.add(v, round == 0 ? (v + 1) % 230 : mix(v + (round * 230)) % 230);
    g.apply({passing.sources, passing.targets, passing.weights});
    g.erase_edges(passing.sources, passing.targets);
    g.apply({planted.sources, planted.targets, planted.weights});
  }
  g.erase_vertices(std::vector<vertex_id>{210});

  const auto found = spectral_clustering(g, {.clusters = 4});
  expect_near(found.eigenvalues, spectral_clustering(planted.build(), {.clusters = 4}).eigenvalues);
  const std::vector<vertex_id> community = found.community.to_host();
  for (vertex_id v = 0; v < 230; ++v) EXPECT_EQ(community[v], v < 200 ? v % 4 : no_vertex);
}

TEST(spectral, refuses_bad_input) {
  expect_refusal("with edges (3)", [] { spectral_clustering(ring(3).build(), {.clusters = 4}); });
  expect_refusal("with edges (0)", [] { spectral_clustering(edges().build()); });
  edges list = ring(3);
  list.weights[0] = -1;
  expect_refusal("negative", [&] { spectral_clustering(list.build()); });
}

}  // namespace
}  // namespace vespid::test
