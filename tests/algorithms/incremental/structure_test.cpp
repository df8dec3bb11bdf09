// Incremental PageRank, triangles and communities, against fresh runs and known answers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include <vespid/algorithms/incremental/communities.hpp>
#include <vespid/algorithms/incremental/pagerank.hpp>
#include <vespid/algorithms/incremental/triangles.hpp>
#include <vespid/algorithms/modularity.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "graph_stream.hpp"
#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid {
namespace {

using test::graph_stream;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using ids = std::vector<vertex_id>;
using shape = test::stream_recipe::shape;

graph empty_graph(graph_options options = {}) {
  options.device = test::test_device();
  return graph(options);
}

/// Joins every two of the `size` vertices from `first` on.
void add_clique(test::updates& batch, vertex_id first, vertex_id size) {
  for (vertex_id u = first; u < first + size; ++u) {
    for (vertex_id v = first; v < u; ++v) {
      batch.sources.push_back(u);
      batch.targets.push_back(v);
    }
  }
}

/// For checks that are too slow for a whole stream.
graph_stream& cut_short(graph_stream& stream, int batches) {
  stream.advance = [next = stream.advance, batches](graph& g) mutable {
    return batches-- > 0 ? next(g) : std::nullopt;
  };
  return stream;
}

/// Plays the stream, and calls check() after each update. Returns how many were repairs.
template <class Live, class Check>
int follow(graph_stream& stream, Live& live, const Check& check) {
  int repairs = 0;
  check();
  stream.play([&](const changes& made) {
    live.update(made);
    repairs += live.recomputed() ? 0 : 1;
    check();
  });
  return repairs;
}

/// Makes each allocation of an update fail in turn. The update after must put all right.
template <class Live, class Check>
void expect_recovery(graph_stream& stream, Live& live, const Check& check) {
  int successes = 0;
  int failures = 0;
  stream.play([&](const changes& made) {
    detail::fail_allocations_after(successes++);
    try {
      live.update(made);
      detail::fail_allocations_after(-1);
    } catch (const out_of_memory&) {
      detail::fail_allocations_after(-1);
      ++failures;
      EXPECT_THROW(std::ignore = live.result(), error);
      live.update(made);
    }
    check();
  });
  EXPECT_GT(failures, 0);
}

graph_stream short_directed_stream() {
  return test::random_stream({.kind = shape::groups,
                              .vertices = 40,
                              .edges = 150,
                              .options = {.directed = true, .weights = weight_type::float32},
                              .batches = test::runs_slowly() ? 6U : 30U});
}

// Triangles

void expect_fresh(const coefficients_result& found, const graph& g) {
  const coefficients_result fresh = clustering_coefficients(g);
  EXPECT_EQ(found.triangles, fresh.triangles);
  EXPECT_EQ(found.triangles_at.to_host(), fresh.triangles_at.to_host());
  EXPECT_EQ(found.coefficient.to_host(), fresh.coefficient.to_host());
  EXPECT_NEAR(found.average_coefficient, fresh.average_coefficient, 1e-14);
  EXPECT_EQ(found.transitivity, fresh.transitivity);
}

int follow_triangles(graph_stream& stream) {
  incremental::triangles live(stream.g);
  return follow(stream, live, [&] { expect_fresh(live.result(), stream.g); });
}

TEST(IncrementalTriangles, EqualFreshOnRandomStreams) {
  test::for_each_random_stream(
      [](graph_stream& stream) { EXPECT_GT(follow_triangles(stream), 12); });
}

TEST(IncrementalTriangles, EqualFreshOnTemporalNetworks) {
  test::for_each_temporal_stream(follow_triangles);
}

// Here most triangles that change have two or three changed sides, of either kind.
TEST(IncrementalTriangles, EqualFreshWhenMostSidesChangeAtOnce) {
  for (const bool directed : {false, true}) {
    graph g = empty_graph({.directed = directed});
    incremental::triangles live(g);
    std::mt19937 random(1);
    for (int round = 0; round < 30; ++round) {
      test::updates batch;
      for (int i = 0; i < 25; ++i) {
        batch.sources.push_back(random() % 7);
        batch.targets.push_back(random() % 7);
        batch.kinds.push_back(random() % 2 == 0 ? update_kind::insert : update_kind::erase);
      }
      live.update(g.apply(batch.batch()));
      EXPECT_FALSE(live.recomputed());
      expect_fresh(live.result(), g);
    }
  }
}

TEST(IncrementalTriangles, EdgesBetweenHubsCloseATriangleWithEachLeaf) {
  constexpr vertex_id leaves = 700;
  test::updates spokes;
  for (vertex_id i = 0; i < 3 * leaves; ++i) {
    spokes.sources.push_back(i % 3);
    spokes.targets.push_back(3 + (i / 3));
  }
  graph g = empty_graph();
  incremental::triangles live(g);
  live.update(g.apply(spokes.batch()));
  EXPECT_TRUE(live.recomputed());

  live.update(g.insert_edges(ids{0, 1, 2}, ids{1, 2, 0}));
  EXPECT_EQ(live.result().triangles, (3 * leaves) + 1);
  live.update(g.erase_edges(ids{0, 1, 2}, ids{1, 2, 5}));
  EXPECT_EQ(live.result().triangles, leaves - 1);
  EXPECT_FALSE(live.recomputed());
  expect_fresh(live.result(), g);
}

TEST(IncrementalTriangles, RecoverFromALackOfMemory) {
  graph_stream stream = short_directed_stream();
  incremental::triangles live(stream.g);
  expect_recovery(stream, live, [&] { expect_fresh(live.result(), stream.g); });
}

// PageRank

/// Ranks that an iteration changes by t are within t * d / (1 - d) of the limit after it.
void expect_converged(const pagerank_result& found, const graph& g, pagerank_options options) {
  const double bound = options.tolerance / (1 - options.damping);
  options.tolerance = std::max(options.tolerance / 100, 1e-14);
  std::vector<double> personalization(options.personalization.begin(),
                                      options.personalization.end());
  personalization.resize(personalization.empty() ? 0 : g.id_bound());
  options.personalization = personalization;
  // The start only saves time: the limit does not depend on it.
  options.start = found.rank;
  const std::vector<double> limit = pagerank(g, options).rank.to_host();
  const std::vector<double> rank = found.rank.to_host();

  ASSERT_EQ(rank.size(), limit.size());
  double distance = 0;
  for (vertex_id v = 0; v < rank.size(); ++v) {
    distance += std::abs(rank[v] - limit[v]);
    if (limit[v] == 0 && !g.has_vertex(v)) {
      EXPECT_EQ(rank[v], 0);
    }
  }
  EXPECT_LE(distance, bound);
  EXPECT_NEAR(std::reduce(rank.begin(), rank.end()), g.num_vertices() > 0 ? 1 : 0, 1e-12);
  EXPECT_TRUE(found.converged);
}

int follow_ranks(graph_stream& stream, const pagerank_options& options) {
  incremental::pagerank live(stream.g, options);
  return follow(stream, live, [&] { expect_converged(live.result(), stream.g, options); });
}

/// Emulated warps have time only for ranks that converge quickly.
pagerank_options usual_ranks() {
  return test::runs_slowly() ? pagerank_options{.damping = 0.3, .tolerance = 1e-4}
                             : pagerank_options{};
}

TEST(IncrementalPageRank, MeetsTheToleranceOnRandomStreams) {
  test::for_each_random_stream(
      [](graph_stream& stream) { EXPECT_GT(follow_ranks(stream, usual_ranks()), 8); });
}

TEST(IncrementalPageRank, MeetsTheToleranceOnTemporalNetworks) {
  test::for_each_temporal_stream(
      [](graph_stream& stream) { follow_ranks(cut_short(stream, 30), usual_ranks()); });
}

TEST(IncrementalPageRank, TakesEveryOption) {
  std::vector<double> favourites(40);
  favourites[7] = 3;
  favourites[8] = favourites[30] = 1;
  for (const pagerank_options& options :
       std::vector<pagerank_options>{{.damping = 0},
                                     {.damping = 0.5, .tolerance = 1e-12},
                                     {.damping = 0.5, .use_weights = false},
                                     {.damping = 0.5, .personalization = favourites},
                                     {.damping = 0.5, .start = favourites}}) {
    graph_stream stream = short_directed_stream();
    EXPECT_GT(follow_ranks(stream, options), 3);
  }

  graph_stream stream = short_directed_stream();
  incremental::pagerank counted(stream.g, {.iterations = 3});
  follow(stream, counted, [&] {
    EXPECT_EQ(counted.result().rank.to_host(),
              pagerank(stream.g, {.iterations = 3}).rank.to_host());
  });
  EXPECT_FALSE(incremental::pagerank(stream.g, {.max_iterations = 2}).result().converged);
  test::expect_refusal([&] { incremental::pagerank(stream.g, {.damping = 1}); }, "damping");
}

TEST(IncrementalPageRank, ReturnsToTheRanksOfACycle) {
  graph g = empty_graph({.directed = true});
  incremental::pagerank live(g);
  live.update(g.insert_edges(ids{0, 1, 2}, ids{1, 2, 0}));
  live.update(g.insert_edges(ids{0}, ids{2}));
  EXPECT_THAT(
      live.result().rank.to_host(),
      ElementsAre(DoubleNear(0.3878, 1e-4), DoubleNear(0.2148, 1e-4), DoubleNear(0.3974, 1e-4)));
  live.update(g.erase_edges(ids{0}, ids{2}));
  EXPECT_THAT(live.result().rank.to_host(), Each(DoubleNear(1.0 / 3, 1e-5)));
}

// On a long thin graph a change stays local, so pushing alone keeps the ranks up.
TEST(IncrementalPageRank, DoesNotDriftOverAThousandBatches) {
  constexpr vertex_id size = 1000;
  const pagerank_options options{.damping = 0.5, .tolerance = 1e-5};
  for (const weight_type weights : {weight_type::none, weight_type::float32}) {
    graph g = test::random_stream({.kind = shape::thin,
                                   .vertices = size,
                                   .edges = 2 * size,
                                   .options = {.weights = weights}})
                  .g;
    incremental::pagerank live(g, options);
    std::mt19937 random(1);
    const int batches = test::runs_slowly() ? 20 : 1000;
    int pushed_only = 0;
    for (int batch = 1; batch <= batches; ++batch) {
      const vertex_id u = random() % (size - 4);
      const ids v = {static_cast<vertex_id>(u + (random() % 5))};
      live.update(batch % 2 == 0 ? g.erase_edges(ids{u}, v)
                                 : g.insert_edges(ids{u}, v, std::vector{1.0F + (u % 3)}));
      pushed_only += live.result().iterations == 0 ? 1 : 0;
      if (batch % (batches / 10) == 0) expect_converged(live.result(), g, options);
    }
    EXPECT_GE(pushed_only, batches * 9 / 10);
  }
}

TEST(IncrementalPageRank, FollowsWeightsOfAnySizeAndRefusesBadOnes) {
  graph g = empty_graph({.directed = true, .num_vertices = 4});
  incremental::pagerank live(g, usual_ranks());
  live.update(g.insert_edges(ids{0, 0, 1, 2}, ids{1, 2, 2, 0}, std::vector{1.0, 3.0, 1.0, 1.0}));
  expect_converged(live.result(), g, usual_ranks());
  for (const double weight : {1e200, 1e-200, 0.0, -1.0, 2.0}) {
    const changes made = g.insert_edges(ids{0, 3}, ids{1, 0}, std::vector{weight, weight});
    if (weight < 0) {
      test::expect_refusal([&] { live.update(made); }, "the edge from 0 to 1 has the weight -1");
      continue;
    }
    live.update(made);
    expect_converged(live.result(), g, usual_ranks());
  }
}

TEST(IncrementalPageRank, RefusesToLoseTheLastVertexThatItJumpsTo) {
  graph g = empty_graph({.num_vertices = 2});
  incremental::pagerank live(g, {.personalization = std::vector{0.0, 1.0}});
  test::expect_refusal([&] { live.update(g.erase_vertices(ids{1})); }, "the personalization");
}

TEST(IncrementalPageRank, RecoversFromALackOfMemory) {
  graph_stream stream = short_directed_stream();
  incremental::pagerank live(stream.g, usual_ranks());
  expect_recovery(stream, live, [&] { expect_converged(live.result(), stream.g, usual_ranks()); });
}

// Communities

/// Checks all that a result promises but its quality.
void expect_sound(const leiden_result& found, const graph& g, const leiden_options& options) {
  const ids community = found.community.to_host();
  ASSERT_EQ(community.size(), g.id_bound());
  const coo_arrays arcs = g.to_coo();
  const ids sources = arcs.sources.to_host();
  const ids targets = arcs.targets.to_host();
  const auto* const weights = std::get_if<device_array<float>>(&arcs.weights);
  const auto weight = weights != nullptr && options.use_weights
                          ? weights->to_host()
                          : std::vector<float>(sources.size(), 1);
  boost::disjoint_sets_with_storage<> pieces(community.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (community[sources[i]] == community[targets[i]] && weight[i] > 0) {
      pieces.union_set(sources[i], targets[i]);
    }
  }

  std::map<vertex_id, std::size_t> piece_of;
  for (vertex_id v = 0; v < community.size(); ++v) {
    if (community[v] == no_vertex) {
      EXPECT_FALSE(g.has_vertex(v));
    } else if (const auto piece = pieces.find_set(v);
               piece_of.try_emplace(community[v], piece).first->second != piece) {
      FAIL() << "community " << community[v] << " is not connected";
    }
  }
  EXPECT_EQ(std::ranges::count(community, no_vertex), g.id_bound() - g.num_vertices());
  EXPECT_EQ(found.count, piece_of.size());
  EXPECT_NEAR(found.modularity,
              modularity(g, community,
                         {.resolution = options.resolution, .use_weights = options.use_weights}),
              1e-9);
}

/// An id stays with some of its members, and no new community has more of them.
void expect_ids_kept(const ids& before, const ids& after) {
  std::map<vertex_id, std::map<vertex_id, int>> went_to;
  for (std::size_t v = 0; v < before.size(); ++v) {
    if (before[v] != no_vertex && after[v] != no_vertex) ++went_to[before[v]][after[v]];
  }
  const std::set<vertex_id> in_use(after.begin(), after.end());
  for (const vertex_id id : std::set<vertex_id>(before.begin(), before.end())) {
    if (id == no_vertex || !in_use.contains(id)) continue;
    const int stayed = went_to[id][id];
    EXPECT_GT(stayed, 0) << "id " << id << " went to strangers";
    for (const auto& [other, members] : went_to[id]) {
      EXPECT_TRUE(members <= stayed || went_to[other][other] > 0) << "id " << id;
    }
  }
}

int follow_communities(graph_stream& stream, const leiden_options& options) {
  incremental::communities live(stream.g, options);
  ids before = live.result().community.to_host();
  EXPECT_EQ(before, leiden(stream.g, options).community.to_host());
  return follow(stream, live, [&] {
    expect_sound(live.result(), stream.g, options);
    // A small graph gives up some modularity to keep its ids.
    const double lag = std::max(0.01, 1 / std::sqrt(static_cast<double>(stream.g.num_edges()) + 1));
    EXPECT_GE(live.result().modularity, leiden(stream.g, options).modularity - lag);
    const ids after = live.result().community.to_host();
    expect_ids_kept(std::exchange(before, after), after);
  });
}

TEST(IncrementalCommunities, MatchFreshOnRandomStreams) {
  if (test::on_emulated_warps()) GTEST_SKIP() << "too slow";
  test::for_each_random_stream([](graph_stream& stream) {
    follow_communities(cut_short(stream, test::runs_slowly() ? 1 : 18), {});
  });
}

TEST(IncrementalCommunities, MatchFreshOnTemporalNetworks) {
  if (test::on_emulated_warps()) GTEST_SKIP() << "too slow";
  test::for_each_temporal_stream([](graph_stream& stream) {
    follow_communities(cut_short(stream, test::runs_slowly() ? 1 : 8), {});
  });
}

// Only a graph of some size is long spared a fresh run.
TEST(IncrementalCommunities, MatchFreshWithoutFreshRuns) {
  const std::size_t batches = test::runs_slowly() ? 1 : 14;
  for (const auto& [kind, options] : std::vector<std::pair<shape, graph_options>>{
           {shape::thin, {.weights = weight_type::float32}},
           {shape::groups, {.directed = true, .weights = weight_type::float32}},
           {shape::hubs, {}}}) {
    graph_stream stream = test::random_stream({.kind = kind,
                                               .vertices = 3000,
                                               .edges = 14000,
                                               .options = options,
                                               .batches = batches,
                                               .batch_size = 30});
    EXPECT_GE(follow_communities(stream, {.resolution = 1.5, .seed = 3, .max_iterations = 2}),
              batches * 2 / 3);
  }
}

TEST(IncrementalCommunities, KeepTheirIdsThroughGrowthSplitsAndMergers) {
  graph g = empty_graph();
  test::updates cliques;
  add_clique(cliques, 1, 4);
  add_clique(cliques, 5, 6);
  g.apply(cliques.batch());
  incremental::communities live(g, {.resolution = 0});
  const auto after = [&](const changes& made) {
    live.update(made);
    return live.result().community.to_host();
  };
  EXPECT_EQ(live.result().community.to_host(), (ids{0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2}));
  EXPECT_EQ(after(g.insert_edges(ids{0}, ids{10})), (ids{2, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2}));
  EXPECT_EQ(after(g.insert_edges(ids{4}, ids{5})), ids(11, 2));
  EXPECT_EQ(after(g.erase_edges(ids{4}, ids{5})), (ids{2, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2}));
  EXPECT_EQ(after(g.erase_vertices(ids{10})), (ids{4, 3, 3, 3, 3, 2, 2, 2, 2, 2, no_vertex}));
}

TEST(IncrementalCommunities, AnErasedBridgeSplitsOneAndLeavesTheOthersAlone) {
  constexpr vertex_id clique = 50;
  test::updates edges;
  for (vertex_id i = 0; i < 8; ++i) add_clique(edges, i * clique, clique);
  graph g = empty_graph();
  g.apply(edges.batch());
  const vertex_id tail = g.id_bound();
  g.insert_edges(ids{0, tail, tail + 1, tail + 2}, ids{tail, tail + 1, tail + 2, tail});
  incremental::communities live(g, {.resolution = 0.01});
  ids expected = live.result().community.to_host();
  ASSERT_EQ(expected[tail], expected[0]);

  live.update(g.erase_edges(ids{0}, ids{tail}));
  std::fill(expected.begin() + tail, expected.end(), 8);
  EXPECT_EQ(live.result().community.to_host(), expected);
  EXPECT_EQ(live.result().iterations, 0);
  EXPECT_FALSE(live.recomputed());
}

// The cliques make the graph large enough to be repaired, not clustered afresh.
TEST(IncrementalCommunities, RepairByTheDirectionsAndWeightsOfArcs) {
  constexpr vertex_id clique = 100;
  test::updates edges;
  add_clique(edges, 0, clique);
  add_clique(edges, clique, clique);
  graph g = empty_graph({.directed = true, .weights = weight_type::float32});
  g.apply(edges.batch());
  const vertex_id visitor = g.id_bound();
  g.insert_edges(ids{visitor, visitor}, ids{50, clique + 50}, std::vector{5.0F, 3.0F});
  incremental::communities live(g);
  const auto community_after = [&](const changes& made) {
    live.update(made);
    EXPECT_FALSE(live.recomputed());
    expect_sound(live.result(), g, {});
    return live.result().community.to_host()[visitor];
  };
  // A light arc in the other direction adds to a tie, and never weakens it.
  EXPECT_EQ(community_after(g.insert_edges(ids{50}, ids{visitor}, std::vector{1.0F})), 0U);
  EXPECT_EQ(community_after(g.insert_edges(ids{clique + 50}, ids{visitor}, std::vector{4.0F})), 1U);
  EXPECT_EQ(community_after(g.erase_edges(ids{visitor}, ids{clique + 50})), 0U);
}

TEST(IncrementalCommunities, RefuseBadWeightsAndKeepTheirIdsMeanwhile) {
  graph g = empty_graph({.weights = weight_type::float32});
  g.insert_edges(ids{1, 3}, ids{2, 4});
  incremental::communities live(g);
  test::expect_refusal([&] { live.update(g.insert_edges(ids{0}, ids{4}, std::vector{-1.0F})); },
                       "the edge from 0 to 4 has the weight -1");
  live.update(g.insert_edges(ids{0}, ids{4}, std::vector{1.0F}));
  EXPECT_THAT(live.result().community.to_host(), ElementsAre(2, 1, 1, 2, 2));
  test::expect_refusal([&] { incremental::communities(g, {.resolution = -1}); }, "resolution");
}

TEST(IncrementalCommunities, RecoverFromALackOfMemory) {
  graph_stream stream = short_directed_stream();
  incremental::communities live(stream.g);
  expect_recovery(stream, live, [&] { expect_sound(live.result(), stream.g, {}); });
}

}  // namespace
}  // namespace vespid
