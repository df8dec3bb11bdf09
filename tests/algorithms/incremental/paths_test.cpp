// Incremental BFS, shortest paths and components, against fresh runs and known answers.
#include <gmock/gmock.h>

#include <limits>
#include <tuple>
#include <vector>

#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/incremental/shortest_paths.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "graph_stream.hpp"
#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using testing::ElementsAre;
using ids = std::vector<vertex_id>;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// All three on one graph.
struct trio {
  trio(const graph& followed, const ids& from, const bfs_options& chosen = {.parents = true})
      : g(followed),
        sources(from),
        options(chosen),
        depths(g, from, options),
        distances(g, from, {.parents = options.parents}),
        parts(g) {
    expect_fresh();
  }

  void update(const changes& made) {
    depths.update(made);
    distances.update(made);
    parts.update(made);
    ++updates;
    recomputed += (depths.recomputed() ? 1 : 0) + (distances.recomputed() ? 1 : 0) +
                  (parts.recomputed() ? 1 : 0);
    expect_fresh();
  }

  void expect_fresh() const {
    ids present = sources;
    std::erase_if(present, [&](vertex_id v) { return !g.has_vertex(v); });
    const bfs_result levels = bfs(g, present, options);
    EXPECT_EQ(depths.result().depth.to_host(), levels.depth.to_host());
    EXPECT_EQ(depths.result().parent.to_host(), levels.parent.to_host());
    const auto paths = shortest_paths(g, present, {.parents = options.parents});
    EXPECT_EQ(distances.result().distance.to_host(), paths.distance.to_host());
    EXPECT_EQ(distances.result().parent.to_host(), paths.parent.to_host());
    const components_result components = connected_components(g);
    EXPECT_EQ(parts.result().label.to_host(), components.label.to_host());
    EXPECT_EQ(parts.result().count, components.count);
  }

  const graph& g;
  ids sources;
  bfs_options options;
  incremental::bfs depths;
  incremental::shortest_paths distances;
  incremental::components parts;
  int updates = 0;
  int recomputed = 0;  ///< Up to three for each update.
};

graph graph_of(const ids& sources, const ids& targets, const std::vector<double>& weights = {},
               graph_options options = {}) {
  options.device = test_device();
  return graph(updates{.sources = sources, .targets = targets, .weights = weights}.batch(),
               options);
}

TEST(IncrementalPaths, EqualFreshRunsOnRandomStreams) {
  unsigned turn = 0;
  for_each_random_stream([&](graph_stream& stream) {
    ++turn;
    // Vertex 0 is erased now and then, and vertex 160 is not there at first in every stream.
    trio live(stream.g, turn % 3 == 0 ? ids{160, 0, 77, 77} : ids{turn % 2 * 40},
              {.parents = turn % 4 != 0, .max_depth = turn % 5 == 0 ? 3 : unreached});
    stream.play([&](const changes& made) { live.update(made); });
    EXPECT_LT(live.recomputed, 3 * live.updates / 2);
  });
}

TEST(IncrementalPaths, EqualFreshRunsOnTemporalFiles) {
  for_each_temporal_stream([](graph_stream& stream) {
    trio live(stream.g, {1, 20});
    stream.play([&](const changes& made) { live.update(made); });
    EXPECT_GT(live.updates, 5);
  });
}

TEST(IncrementalPaths, FollowTheErasureOfATreeEdgeABridgeAndTheSource) {
  // A square 0 1 2 3, and a tail 2 4 5.
  graph g = graph_of({0, 1, 2, 3, 2, 4}, {1, 2, 3, 0, 4, 5}, {1, 1, 5, 5, 2, 2});
  trio live(g, {0});

  live.update(g.erase_edges(ids{0}, ids{1}));
  EXPECT_THAT(live.depths.result().depth.to_host(), ElementsAre(0, 3, 2, 1, 3, 4));
  EXPECT_THAT(live.distances.result().distance.to_host(), ElementsAre(0, 11, 10, 5, 12, 14));
  EXPECT_EQ(live.parts.result().count, 1);

  live.update(g.erase_edges(ids{4}, ids{2}));
  EXPECT_THAT(live.distances.result().distance.to_host(),
              ElementsAre(0, 11, 10, 5, infinity, infinity));
  EXPECT_THAT(live.parts.result().label.to_host(), ElementsAre(0, 0, 0, 0, 4, 4));

  live.update(g.erase_vertices(ids{0}));
  EXPECT_THAT(live.depths.result().depth.to_host(), testing::Each(unreached));
  EXPECT_THAT(live.parts.result().label.to_host(), ElementsAre(no_vertex, 1, 1, 1, 4, 4));

  live.update(g.insert_edges(ids{5}, ids{0}));
  EXPECT_THAT(live.depths.result().depth.to_host(),
              ElementsAre(0, unreached, unreached, unreached, 2, 1));
  EXPECT_THAT(live.parts.result().label.to_host(), ElementsAre(0, 1, 1, 1, 0, 0));
  EXPECT_EQ(live.recomputed, 0);
}

TEST(IncrementalPaths, FindNoSupportInACycleOfFreeEdges) {
  graph g = graph_of({0, 1, 2, 3}, {1, 2, 3, 1}, {1, 0, 0, 0});
  trio live(g, {0});
  live.update(g.insert_edges(ids{0}, ids{1}, std::vector{7.0}));
  EXPECT_THAT(live.distances.result().distance.to_host(), ElementsAre(0, 7, 7, 7));
  live.update(g.erase_edges(ids{0}, ids{1}));
  EXPECT_THAT(live.distances.result().distance.to_host(),
              ElementsAre(0, infinity, infinity, infinity));
}

TEST(IncrementalPaths, SeeASplitThroughAVertexThatLosesBothEdges) {
  // Vertex 0 links two long rings. Neither search from it meets the other, nor ends soon.
  updates rings{.sources = {0, 0}, .targets = {1, 21}};
  for (vertex_id v = 0; v < 40; ++v) {
    rings.sources.push_back(1 + v);
    rings.targets.push_back(1 + (v / 20 * 20) + ((v + 1) % 20));
  }
  graph g = graph_of(rings.sources, rings.targets);
  trio live(g, {5});
  live.update(g.erase_edges(ids{0, 0}, ids{1, 21}));
  EXPECT_EQ(live.parts.result().count, 3);
  EXPECT_FALSE(live.parts.recomputed());
}

/// Losses that run deeper than a GPU follows them, and lists that are cut into slices.
TEST(IncrementalPaths, RepairLongTailsAndHubs) {
  const vertex_id spokes = runs_slowly() ? 300 : 2500;
  const vertex_id tail = spokes + 2;
  updates edges;
  const auto add = [&](vertex_id u, vertex_id v) {
    edges.sources.push_back(u);
    edges.targets.push_back(v);
    edges.weights.push_back(1 + (u + v) % 3);
  };
  // From 0 through any spoke to the hub 1, and on along a tail with a longer way onto it.
  for (vertex_id v = 2; v < tail; ++v) add(0, v), add(v, 1);
  add(1, tail), add(tail, tail + 1), add(1, tail + 1);
  for (vertex_id v = tail + 1; v < tail + 60; ++v) add(v, v + 1);

  for (const graph_options& options : {graph_options{.directed = false},
                                       {.directed = true},
                                       {.directed = true, .in_edges = true}}) {
    graph g = graph_of(edges.sources, edges.targets, edges.weights, options);
    trio live(g, {0});
    live.update(g.erase_edges(ids{2, 3, 4}, ids{1, 1, 1}));
    live.update(g.erase_edges(ids{1}, ids{tail + 1}));
    live.update(g.insert_edges(ids{0}, ids{1}));
    live.update(g.erase_edges(ids{0}, ids{1}));
    live.update(g.erase_edges(ids{tail + 40}, ids{tail + 41}));
    EXPECT_FALSE(live.depths.recomputed() || live.distances.recomputed());
  }
}

/// A ladder with few rungs, and many vertices that only keep a repair from giving up.
graph long_ladder(vertex_id length, double unit, graph_options options) {
  updates edges;
  const auto add = [&](vertex_id u, vertex_id v) {
    edges.sources.push_back(u);
    edges.targets.push_back(v);
    edges.weights.push_back(unit * (1 + (u * 7 + v) % 11));
  };
  for (vertex_id v = 0; v < 2 * length; ++v) {
    add(v, v + 2);
    if (v % 97 == 0) add(v, v ^ 1);
  }
  options.num_vertices = 10 * length;
  return graph_of(edges.sources, edges.targets, edges.weights, options);
}

/// Such changes take shortcuts along the old paths, also where sums are rounded.
TEST(IncrementalPaths, CarryAChangeDownLongRoadsToTheLastBit) {
  const vertex_id length = runs_very_slowly() ? 500 : 1500;
  for (const double unit : {1.0, 0.1, 1 + 0x1p-41}) {
    for (const bool directed : {false, true}) {
      SCOPED_TRACE(testing::Message() << "unit " << unit << ", directed " << directed);
      graph g = long_ladder(length, unit, {.directed = directed});
      trio live(g, {0}, {.max_depth = unit == 1 ? unreached : length - 20});
      live.update(g.insert_edges(ids{0, 1}, ids{30, 41}, std::vector{unit, 2 * unit}));
      live.update(g.erase_edges(ids{0, 1, 200}, ids{30, 41, 202}));
      live.update(g.insert_edges(ids{2, 200}, ids{24, 202}, std::vector{0.1 * unit, unit}));
      live.update(g.erase_edges(ids{2}, ids{24}));
      // Against the old paths, and then far beyond all the old labels.
      live.update(g.insert_edges(ids{0}, ids{2 * length}, std::vector{unit}));
      live.update(
          g.insert_edges(ids{0, 0, 0}, ids{1, 2, 2 * length}, std::vector(3, 0x1p55 * unit)));
      EXPECT_LT(live.recomputed, live.updates);
    }
  }
}

TEST(IncrementalPaths, EqualFreshRunsOnLargerGraphs) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  const vertex_id vertices = test_device() == device::cpu() || runs_slowly() ? 1500 : 200'000;
  using enum stream_recipe::shape;
  for (const auto kind : {thin, uniform, hubs}) {
    graph_stream stream = random_stream({.kind = kind,
                                         .vertices = vertices,
                                         .edges = std::size_t{vertices} * (kind == thin ? 6 : 2),
                                         .options = {.weights = weight_type::float64},
                                         .batches = 17,
                                         .batch_size = vertices / 500});
    trio live(stream.g, {vertices / 2, 9}, {});
    stream.play([&](const changes& made) { live.update(made); });
    EXPECT_GT(live.recomputed, 0);
    EXPECT_LT(live.recomputed, 2 * live.updates);
  }
}

TEST(IncrementalResult, RefusesChangesOutOfOrderAndThenGoesOn) {
  graph g = graph_of({0}, {1});
  graph other = graph_of({0}, {1});
  const changes earlier = g.insert_edges(ids{1}, ids{2});
  incremental::components parts(g);
  incremental::components late(g);
  expect_refusal([&] { parts.update(earlier); }, "already includes batch 1");

  const changes second = g.erase_edges(ids{1}, ids{2});
  other.insert_edges(ids{1}, ids{2});
  expect_refusal([&] { parts.update(other.erase_edges(ids{1}, ids{2})); }, "another graph's");
  expect_refusal([&] { parts.update({}); }, "another graph's");
  EXPECT_EQ(parts.result().count, 1);
  parts.update(second);
  EXPECT_EQ(parts.result().count, 2);
  expect_refusal([&] { parts.update(second); }, "already includes batch 2");

  const changes third = g.erase_edges(ids{0}, ids{1});
  expect_refusal([&] { late.update(third); }, "batch 2 comes next");
  expect_refusal([&] { late.update(second); }, "moved on to batch 3");
  g = std::move(other);
  expect_refusal([&] { parts.update(third); }, "replaced");
}

TEST(IncrementalResult, HasNoDistancesWhileAWeightIsNegative) {
  graph g = graph_of({0, 1}, {1, 2}, {1, 1});
  incremental::shortest_paths paths(g, 0);
  const changes bad = g.insert_edges(ids{3}, ids{4}, std::vector{-2.0});
  expect_refusal([&] { paths.update(bad); }, "from 3 to 4 has the weight -2");
  EXPECT_THROW(std::ignore = paths.result(), error);
  expect_refusal([&] { paths.update(g.insert_edges(ids{2}, ids{3})); }, "negative");

  paths.update(g.insert_edges(ids{3}, ids{4}, std::vector{2.0}));
  EXPECT_TRUE(paths.recomputed());
  EXPECT_THAT(paths.result().distance.to_host(), ElementsAre(0, 1, 2, 3, 5));
  expect_refusal([&] { paths.update(g.insert_edges(ids{0}, ids{1}, std::vector{infinity})); },
                 "the weight inf");
}

TEST(Searches, TakeTheirSourcesInBraces) {
  const graph g = graph_of({0, 1, 2, 3}, {1, 2, 3, 4}, {1, 1, 1, 1});
  const auto from_both_ends = ElementsAre(0, 1, 2, 1, 0);
  EXPECT_THAT(bfs(g, {0, 4}).depth.to_host(), from_both_ends);
  EXPECT_THAT(shortest_paths(g, {0, 4}).distance.to_host(), from_both_ends);
  EXPECT_THAT(incremental::bfs(g, {0, 4}).result().depth.to_host(), from_both_ends);
  EXPECT_THAT(incremental::shortest_paths(g, {0, 4}).result().distance.to_host(), from_both_ends);
}

TEST(IncrementalResult, IsRightOrAbsentWhereverMemoryRunsOut) {
  bool has_failed = true;
  for (std::int64_t successes = 0; has_failed; ++successes) {
    graph g = graph_of({0, 1, 2, 3}, {1, 2, 3, 4}, {1, 2, 3, 4});
    trio live(g, {2});
    using enum update_kind;
    const changes made =
        g.apply(updates{.sources = {0, 4}, .targets = {1, 6}, .kinds = {erase, insert}}.batch());
    has_failed = false;
    const auto update = [&](auto& one) {
      detail::fail_allocations_after(successes);
      try {
        one.update(made);
        detail::fail_allocations_after(-1);
      } catch (const out_of_memory&) {
        detail::fail_allocations_after(-1);
        has_failed = true;
        EXPECT_THROW(std::ignore = one.result(), error);
        one.update(made);
      }
    };
    update(live.depths);
    update(live.distances);
    update(live.parts);
    live.expect_fresh();
    live.update(g.erase_edges(ids{3}, ids{4}));
    ASSERT_TRUE(has_failed || successes > 0);
  }
}

}  // namespace
}  // namespace vespid::test
