// What incremental objects say has changed, the ids that last, and going on from a saved state.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <vector>

#include <vespid/vespid.hpp>

#include "graph_model.hpp"
#include "graph_stream.hpp"
#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using testing::ElementsAre;
using ids = std::vector<vertex_id>;
using enum group_event::kind;

/// A copy of some answers that is kept up by changed() alone.
template <class Answer>
struct answer_copy {
  Answer none;
  std::vector<Answer> values{};

  const std::vector<Answer>& after(const changed_answers<Answer>& changed, vertex_id id_bound) {
    values.resize(id_bound, none);
    const ids vertices = changed.vertex.to_host();
    const std::vector<Answer> before = changed.old_value.to_host();
    const std::vector<Answer> now = changed.new_value.to_host();
    EXPECT_EQ(std::ranges::adjacent_find(vertices, std::greater_equal<>()), vertices.end());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      EXPECT_NE(before[i], now[i]);
      EXPECT_EQ(std::exchange(values.at(vertices[i]), now[i]), before[i]);
    }
    return values;
  }
};

/// The group other than no_vertex that has most of these members, with ties to the smallest id.
vertex_id commonest(const ids& groups) {
  std::map<vertex_id, int> members;
  for (const vertex_id id : groups) ++members[id];
  members[no_vertex] = 0;
  return std::ranges::max_element(members, {}, [](auto& entry) { return entry.second; })->first;
}

std::vector<group_event> plain_history(ids before, const ids& after) {
  before.resize(after.size(), no_vertex);
  std::vector<group_event> events;
  const auto add = [&](const ids& own, const ids& others, auto alone, auto with_other) {
    std::map<vertex_id, ids> elsewhere;
    for (std::size_t v = 0; v < own.size(); ++v) elsewhere[own[v]].push_back(others[v]);
    for (const auto& [id, groups] : elsewhere) {
      if (id == no_vertex || std::ranges::count(groups, id) > 0) continue;
      const vertex_id other = commonest(groups);
      events.push_back({other == no_vertex ? alone : with_other, id, other,
                        static_cast<vertex_id>(groups.size())});
    }
  };
  add(before, after, death, merge);
  add(after, before, birth, split);
  return events;
}

ids by_smallest_member(ids groups) {
  std::map<vertex_id, vertex_id> first{{no_vertex, no_vertex}};
  for (vertex_id v = 0; v < groups.size(); ++v)
    groups[v] = first.emplace(groups[v], v).first->second;
  return groups;
}

/// Plays the stream, and calls check() at first and after each update of all the objects.
template <class Check, class... Live>
void play(graph_stream& stream, const Check& check, Live&... live) {
  check();
  stream.play([&](const changes& made) {
    (live.update(made), ...);
    check();
  });
}

void expect_exact_changes(graph_stream& stream) {
  const graph& g = stream.g;
  incremental::bfs depths(g, 1);
  incremental::shortest_paths distances(g, 1);
  incremental::triangles triangles(g);
  incremental::cores cores(g);
  incremental::components parts(g);
  answer_copy<std::uint32_t> depth{unreached};
  answer_copy<double> distance{std::numeric_limits<double>::infinity()};
  answer_copy<std::uint64_t> count{0};
  answer_copy<std::uint32_t> core{0};
  answer_copy<vertex_id> part{no_vertex};
  const auto check = [&] {
    const vertex_id bound = g.id_bound();
    EXPECT_EQ(depth.after(depths.changed(), bound), depths.result().depth.to_host());
    EXPECT_EQ(distance.after(distances.changed(), bound), distances.result().distance.to_host());
    EXPECT_EQ(count.after(triangles.changed(), bound), triangles.result().triangles_at.to_host());
    const cores_result fresh = core_numbers(g);
    EXPECT_EQ(core.after(cores.changed(), bound), fresh.core.to_host());
    EXPECT_EQ(cores.result().max_core, fresh.max_core);

    const ids before = part.values;
    EXPECT_EQ(part.after(parts.changed(), bound), parts.ids().to_host());
    EXPECT_EQ(by_smallest_member(part.values), connected_components(g).label.to_host());
    EXPECT_EQ(parts.history(), plain_history(before, part.values));
    const vertex_id largest = commonest(part.values);
    EXPECT_EQ(parts.largest(), largest == no_vertex ? 0 : std::ranges::count(part.values, largest));
  };
  play(stream, check, depths, distances, triangles, cores, parts);
}

TEST(ChangedAnswers, KeepACopyOfEachExactResult) {
  for_each_random_stream(expect_exact_changes);
  for_each_temporal_stream([](graph_stream& stream) {
    stream.advance = [next = stream.advance, left = 12](graph& g) mutable {
      return left-- > 0 ? next(g) : std::nullopt;
    };
    expect_exact_changes(stream);
  });
}

graph_stream sparse_stream(bool directed, std::size_t batches) {
  return random_stream({.kind = stream_recipe::shape::groups,
                        .vertices = 700,
                        .edges = 1100,
                        .options = {.directed = directed, .weights = weight_type::float32},
                        .batches = runs_slowly() ? 3 : batches,
                        .batch_size = 3});
}

TEST(ChangedAnswers, AreJustTheRanksThatHaveMovedByTheShare) {
  for (const double share : {0.0, 0.002, 0.05}) {
    graph_stream stream = sparse_stream(share > 0.01, 40);
    incremental::pagerank live(stream.g, {.damping = 0.5, .report_above = share});
    answer_copy<double> reported{0};
    const auto check = [&] {
      std::vector<double> rank = live.result().rank.to_host();
      std::vector<double> expected = reported.values;
      expected.resize(rank.size());
      for (std::size_t v = 0; v < rank.size(); ++v) {
        if (std::abs(rank[v] - expected[v]) > share * expected[v]) expected[v] = rank[v];
      }
      EXPECT_EQ(reported.after(live.changed(), stream.g.id_bound()), expected);
      const std::vector<scored_vertex> best = live.leaders(2);
      EXPECT_EQ(best.at(1).score, rank[best.at(1).vertex]);
      std::ranges::sort(rank, std::greater<>());
      EXPECT_EQ(best.at(1).score, rank[1]);
    };
    play(stream, check, live);
  }
}

TEST(ChangedAnswers, KeepACopyOfTheCommunitiesAndTellTheirHistory) {
  graph_stream stream = sparse_stream(true, 40);
  incremental::communities live(stream.g, {.max_iterations = 2});
  answer_copy<vertex_id> community{no_vertex};
  const auto check = [&] {
    const ids before = community.values;
    EXPECT_EQ(community.after(live.changed(), stream.g.id_bound()),
              live.result().community.to_host());
    EXPECT_EQ(live.history(), plain_history(before, community.values));
  };
  play(stream, check, live);
}

graph path_of(vertex_id vertices) {
  updates edges;
  for (vertex_id v = 1; v < vertices; ++v) {
    edges.sources.push_back(v - 1);
    edges.targets.push_back(v);
  }
  return graph(edges.batch(), {.directed = true, .device = test_device()});
}

TEST(LastingIds, StayWithTheLargestPartWhenTheFounderLeaves) {
  graph g = path_of(400);
  incremental::components parts(g);
  const auto history_after = [&](const changes& made) {
    parts.update(made);
    EXPECT_FALSE(parts.recomputed());
    return parts.history();
  };
  EXPECT_THAT(parts.history(), ElementsAre(group_event{birth, 0, no_vertex, 400}));
  EXPECT_THAT(history_after(g.erase_vertices(ids{0})), ElementsAre());
  EXPECT_EQ(parts.changed().vertex.to_host(), ids{0});
  EXPECT_EQ(parts.result().label.to_host().back(), 1);
  EXPECT_THAT(history_after(g.erase_edges(ids{20}, ids{21})),
              ElementsAre(group_event{split, 1, 0, 20}));
  EXPECT_THAT(history_after(g.erase_edges(ids{15}, ids{16})),
              ElementsAre(group_event{split, 2, 1, 5}));
  EXPECT_THAT(history_after(g.insert_edges(ids{1}, ids{399})),
              ElementsAre(group_event{merge, 1, 0, 15}));
  EXPECT_THAT(history_after(g.erase_vertices(ids{16, 17, 18, 19, 20})),
              ElementsAre(group_event{death, 2, no_vertex, 5}));
}

TEST(LastingIds, OutliveAMergeThatIsTooLargeToSearch) {
  graph g = path_of(2000);
  g.erase_edges(ids{899}, ids{900});
  incremental::components parts(g);
  parts.update(g.insert_edges(ids{0}, ids{1999}));
  EXPECT_THAT(parts.history(), ElementsAre(group_event{merge, 0, 1, 900}));
  EXPECT_EQ(parts.ids().to_host(), ids(2000, 1));
}

TEST(LastingIds, AreNotShuffledByOneNewEdge) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  for (const vertex_id vertices : {40, 300}) {
    graph g = random_stream({.vertices = vertices, .edges = 3 * std::size_t{vertices}}).g;
    incremental::communities live(g);
    std::mt19937 random(1);
    for (int edge = 0; edge < 60; ++edge) {
      live.update(g.insert_edges(ids{static_cast<vertex_id>(random() % vertices)},
                                 ids{static_cast<vertex_id>(random() % vertices)}));
      EXPECT_LT(live.changed().size(), vertices / 4);
    }
  }
}

TEST(IncrementalCores, RiseAndFallBySeveralLevelsInOneBatch) {
  updates clique;
  for (vertex_id u = 0; u < 9; ++u) {
    for (vertex_id v = 0; v <= u; ++v) {
      clique.sources.push_back(u);
      clique.targets.push_back(v);
    }
  }
  graph g = path_of(12);
  incremental::cores live(g);
  live.update(g.apply(clique.batch()));
  EXPECT_THAT(live.result().core.to_host(), ElementsAre(8, 8, 8, 8, 8, 8, 8, 8, 8, 1, 1, 1));
  EXPECT_FALSE(live.recomputed());
  live.update(g.erase_vertices(ids{0, 1, 2, 3, 4, 10}));
  EXPECT_THAT(live.result().core.to_host(), ElementsAre(0, 0, 0, 0, 0, 3, 3, 3, 3, 1, 0, 0));
  EXPECT_FALSE(live.recomputed());
}

template <class Live, class... Options>
void expect_to_go_on_exactly(const Options&... options) {
  graph_stream stream = sparse_stream(true, 24);
  Live original(stream.g, options...);
  Live copy(stream.g, options..., original.save());
  stream.play([&](const changes& made) {
    original.update(made);
    copy.update(made);
    EXPECT_EQ(copy.changed().vertex.to_host(), original.changed().vertex.to_host());
    EXPECT_TRUE(copy.save().bytes == original.save().bytes);
    copy = Live(stream.g, options..., copy.save());
    EXPECT_EQ(copy.changed().size(), 0);
  });
  saved_state cut = original.save();
  cut.bytes.pop_back();
  expect_refusal([&] { Live(stream.g, options..., cut); }, "cut off");
}

TEST(SavedState, GoesOnExactlyAsItsObjectDoes) {
  expect_to_go_on_exactly<incremental::components>();
  expect_to_go_on_exactly<incremental::pagerank>(pagerank_options{.damping = 0.5});
  expect_to_go_on_exactly<incremental::communities>(leiden_options{.max_iterations = 2});
}

TEST(FadingPageRank, IsThatOfWeightsWhichAreHalvedByHand) {
  std::mt19937 random(1);
  sliding_window window(400, {.device = test_device()});
  const pagerank_options options{.damping = 0.5, .half_life = 2};
  incremental::pagerank live(window.graph(), options);
  for (int step = 0; step < (runs_slowly() ? 6 : 60); ++step) {
    const double now = 25.0 * step;
    updates batch;
    std::vector<double> times;
    for (int i = 0; i < 4; ++i) {
      batch.sources.push_back(random() % 30);
      batch.targets.push_back(random() % 30);
      batch.weights.push_back(1.0 + static_cast<double>(random() % 5));
      times.push_back(1e9 + now + static_cast<double>(random() % 8));
    }
    live.update(window.apply(batch.batch(), times));

    const graph& g = window.graph();
    const coo_arrays arcs = g.to_coo();
    updates faded{.sources = arcs.sources.to_host(), .targets = arcs.targets.to_host()};
    faded.weights = std::get<device_array<double>>(arcs.weights).to_host();
    const std::vector<double> when = g.column<double>("time").to_host();
    for (std::size_t i = 0; i < when.size(); ++i)
      faded.weights[i] *= std::exp2((when[i] - 1e9 - now) / 2);
    graph plain(faded.batch(),
                {.directed = true, .num_vertices = g.id_bound(), .device = test_device()});
    for (vertex_id v = 0; v < g.id_bound(); ++v) {
      if (!g.has_vertex(v)) plain.erase_vertices(ids{v});
    }
    const auto expected = testing::Pointwise(testing::DoubleNear(4e-6),
                                             pagerank(plain, {.damping = 0.5}).rank.to_host());
    EXPECT_THAT(live.result().rank.to_host(), expected);
    EXPECT_THAT(pagerank(g, options).rank.to_host(), expected);
  }
  expect_refusal([&] { pagerank(path_of(3), options); }, "no column 'time'");
  expect_refusal([&] { pagerank(window.graph(), {.half_life = 0}); }, "half-life");
}

}  // namespace
}  // namespace vespid::test
