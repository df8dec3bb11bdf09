// Neighbour sampling and random walks: exact where the answer is determined, and otherwise against
// the odds worked out by hand, with fixed seeds.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include <vespid/algorithms/random_walks.hpp>
#include <vespid/algorithms/sample_neighbors.hpp>
#include <vespid/graph/sliding_window.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::size_t trials() { return runs_slowly() ? 400 : 4000; }

// Pearson's statistic must lie within about five deviations of its mean.
template <class Outcome>
void expect_odds(const std::map<Outcome, int>& seen, const std::map<Outcome, double>& odds) {
  double draws = 0;
  double total = 0;
  for (const auto& [outcome, count] : seen) {
    EXPECT_TRUE(odds.contains(outcome)) << testing::PrintToString(outcome);
    draws += count;
  }
  for (const auto& [outcome, share] : odds) total += share;
  double statistic = 0;
  for (const auto& [outcome, share] : odds) {
    const double expected = draws * share / total;
    statistic += std::pow((seen.contains(outcome) ? seen.at(outcome) : 0) - expected, 2) / expected;
  }
  const auto freedom = static_cast<double>(odds.size() - 1);
  EXPECT_LT(statistic, freedom + 5 * std::sqrt(2 * freedom) + 5);
}

// Vertex 0 has an arc to each of 1, 2, ..., with the weight and the time at that place less one.
template <class Time = std::int64_t>
graph star(const std::vector<double>& weights, std::vector<Time> times = {}) {
  ids leaves(weights.size());
  std::iota(leaves.begin(), leaves.end(), 1);
  times.resize(weights.size());
  return graph({ids(weights.size(), 0), leaves, weights, {{"time", times}}},
               {.directed = true, .columns = {{"time", sizeof(Time)}}, .device = test_device()});
}

// What each of `count` copies of seed 0 gets in the first hop, sorted.
std::vector<ids> picks(const graph& g, std::size_t count, const sampling_options& options) {
  const neighbor_sample sample = sample_neighbors(g, ids(count, 0), options);
  const ids vertices = sample.vertices.to_host();
  const ids centers = sample.hops[0].centers.to_host();
  const ids neighbors = sample.hops[0].neighbors.to_host();
  std::vector<ids> lists(count);
  for (std::size_t e = 0; e < centers.size(); ++e) {
    lists[centers[e]].push_back(vertices[neighbors[e]]);
  }
  for (ids& list : lists) std::ranges::sort(list);
  return lists;
}

std::map<ids, int> count_sets(const std::vector<ids>& lists) {
  std::map<ids, int> counts;
  for (const ids& list : lists) ++counts[list];
  return counts;
}

std::map<vertex_id, int> count_members(const std::vector<ids>& lists) {
  std::map<vertex_id, int> counts;
  for (const ids& list : lists) {
    for (const vertex_id v : list) ++counts[v];
  }
  return counts;
}

// Hubs, loops, weights of 0 and many equal times.
struct random_graph {
  explicit random_graph(bool directed)
      : options{.directed = directed,
                .in_edges = true,
                .weights = weight_type::float32,
                .columns = {{"tag", 4}, {"time", 8}},
                .num_vertices = 410,
                .device = test_device()},
        g(options),
        model(options) {
    std::mt19937 random(3);
    updates batch;
    for (int i = 0; i < 2000; ++i) {
      batch.sources.push_back(i % 3 == 0 ? i % 2 : random() % 400);
      batch.targets.push_back(i % 7 == 0 ? 2 : random() % 400);
      batch.weights.push_back(static_cast<double>(random() % 8) / 4);
      batch.tags.push_back(random());
      batch.times.push_back(random() % 40);
    }
    g.apply(batch.batch());
    model.apply(batch);
  }

  graph_options options;
  graph g;
  graph_model model;
};

using arc_map = std::map<vertex_id, graph_model::values>;

std::map<vertex_id, arc_map> lists_of(const random_graph& made, bool incoming) {
  std::map<vertex_id, arc_map> lists;
  for (const auto& [edge, values] : made.model.edges()) {
    if (!made.g.directed() || !incoming) lists[edge.first][edge.second] = values;
    if (!made.g.directed() || incoming) lists[edge.second][edge.first] = values;
  }
  return lists;
}

void expect_right_picks(const ids& picked, const arc_map& list, std::uint64_t before,
                        std::uint32_t fanout, const sampling_options& options) {
  ids allowed;
  for (const auto& [v, values] : list) {
    const bool has_odds = options.choice != neighbor_choice::weighted || values.weight > 0;
    if (has_odds && values.time < before) allowed.push_back(v);
  }
  const std::set<vertex_id> distinct(picked.begin(), picked.end());
  EXPECT_TRUE(std::ranges::includes(allowed, distinct));
  if (options.with_replacement && fanout != all_neighbors) {
    EXPECT_EQ(picked.size(), allowed.empty() ? 0 : fanout);
    return;
  }
  ASSERT_EQ(picked.size(), std::min<std::size_t>(fanout, allowed.size()));
  EXPECT_EQ(distinct.size(), picked.size());
  if (options.choice != neighbor_choice::latest) return;
  std::ranges::stable_sort(allowed, std::greater{}, [&](vertex_id v) { return list.at(v).time; });
  allowed.resize(picked.size());
  EXPECT_THAT(picked, testing::UnorderedElementsAreArray(allowed));
}

// Replays the sample hop by hop against the model.
void expect_sound(const random_graph& made, const ids& seeds, sampling_options options) {
  options.columns = {"tag"};
  const neighbor_sample sample = sample_neighbors(made.g, seeds, options);
  auto lists = lists_of(made, options.incoming);
  const auto* const before = static_cast<const std::uint64_t*>(options.before.data());
  const ids vertices = sample.vertices.to_host();
  ids owners = sample.seed_of.to_host();
  ASSERT_EQ(owners.size(), options.disjoint || before != nullptr ? vertices.size() : 0);
  owners.resize(vertices.size());
  ASSERT_EQ(ids(vertices.begin(), vertices.begin() + std::ssize(seeds)), seeds);

  std::map<graph_model::edge, std::size_t> places;
  for (std::size_t i = 0; i < seeds.size(); ++i) places.try_emplace({owners[i], seeds[i]}, i);
  std::size_t center = 0;
  std::size_t known = seeds.size();
  for (std::size_t h = 0; h < options.fanouts.size(); ++h) {
    ASSERT_EQ(sample.vertices_within[h], known);
    const ids centers = sample.hops[h].centers.to_host();
    const ids neighbors = sample.hops[h].neighbors.to_host();
    const std::vector<double> weights = sample.hops[h].weights.to_host();
    const std::vector<std::byte> tags = sample.hops[h].columns[0].to_host();
    std::size_t e = 0;
    for (; center < sample.vertices_within[h]; ++center) {
      const arc_map& list = lists[vertices[center]];
      ids picked;
      for (; e < centers.size() && centers[e] == center; ++e) {
        const vertex_id v = picked.emplace_back(vertices.at(neighbors[e]));
        const auto [place, is_new] = places.try_emplace({owners[center], v}, known);
        known += is_new ? 1 : 0;
        ASSERT_EQ(neighbors[e], place->second);
        ASSERT_EQ(owners[neighbors[e]], owners[center]);
        ASSERT_EQ(weights[e], list.at(v).weight);
        ASSERT_EQ(std::memcmp(&tags[4 * e], &list.at(v).tag, 4), 0);
      }
      expect_right_picks(picked, list, before != nullptr ? before[owners[center]] : 40,
                         options.fanouts[h], options);
    }
    ASSERT_EQ(e, centers.size());
  }
  EXPECT_EQ(sample.vertices_within.back(), known);
  EXPECT_EQ(vertices.size(), known);
}

const ids& some_seeds() {
  static const ids seeds = {0, 2, 405, 1, 77, 0};
  return seeds;
}

// Every choice, with and without times and replacement.
std::vector<sampling_options> all_ways() {
  static const std::vector<std::uint64_t> before = {40, 25, 9, 1, 30, 0};
  std::vector<sampling_options> ways;
  for (const auto choice : {neighbor_choice::uniform, neighbor_choice::weighted}) {
    ways.push_back({.fanouts = {7, 3, 2}, .choice = choice});
    ways.push_back({.fanouts = {70, 0, 2}, .choice = choice, .disjoint = true});
    ways.push_back({.fanouts = {40, 2}, .choice = choice, .before = before});
    ways.push_back({.fanouts = {40, 2}, .choice = choice, .with_replacement = true});
    ways.push_back({.fanouts = {2, all_neighbors},
                    .choice = choice,
                    .with_replacement = true,
                    .before = before});
  }
  ways.push_back({.fanouts = {1, all_neighbors}});
  ways.push_back({.fanouts = {35, 2, 1}, .choice = neighbor_choice::latest, .before = before});
  return ways;
}

TEST(sample_neighbors, picks_what_it_may_and_numbers_it_in_order) {
  for (const bool directed : {false, true}) {
    const random_graph made(directed);
    bool incoming = false;
    for (sampling_options options : all_ways()) {
      options.incoming = incoming = !incoming;
      ASSERT_NO_FATAL_FAILURE(expect_sound(made, some_seeds(), options));
    }
  }
}

// The number ties every back end to the same draws.
TEST(sampling, one_seed_draws_the_same_on_every_device) {
  const random_graph made(false);
  const auto digest_for = [&](std::uint64_t seed) {
    std::uint64_t digest = 0;
    const auto add = [&](const device_array<std::uint32_t>& values) {
      for (const std::uint32_t value : values.to_host()) digest = digest * 1'000'003 + value;
    };
    for (sampling_options options : all_ways()) {
      options.seed = seed;
      const neighbor_sample sample = sample_neighbors(made.g, some_seeds(), options);
      add(sample.vertices);
      for (const sampled_hop& hop : sample.hops) add(hop.neighbors);
    }
    add(random_walks(made.g, some_seeds(), {.steps = 50, .seed = seed}));
    add(random_walks(made.g, some_seeds(), {50, true, 0.5, 3, seed}));
    return digest;
  };
  constexpr std::uint64_t digest = 5'846'770'947'693'217'141;
  EXPECT_EQ(digest_for(1), digest);
  EXPECT_NE(digest_for(2), digest);
}

TEST(sample_neighbors, uniform_draws_make_every_set_as_likely) {
  const graph g = star({1, 2, 3, 4, 5, 6}, std::vector<std::int64_t>{0, 0, 0, 0, 0, 9});
  const auto pairs_up_to = [](vertex_id last) {
    std::map<ids, double> odds;
    for (vertex_id v = 1; v <= last; ++v) {
      for (vertex_id u = 1; u < v; ++u) odds[{u, v}] = 1;
    }
    return odds;
  };
  expect_odds(count_sets(picks(g, trials(), {.fanouts = {2}})), pairs_up_to(6));
  const std::vector<std::int64_t> before(trials(), 9);
  expect_odds(count_sets(picks(g, trials(), {.fanouts = {2}, .before = before})), pairs_up_to(5));
}

TEST(sample_neighbors, a_large_fanout_favours_no_part_of_a_long_list) {
  const graph g = star(std::vector<double>(500, 1));
  std::map<vertex_id, double> odds;
  for (vertex_id v = 1; v <= 500; ++v) odds[v] = 1;
  for (const auto choice : {neighbor_choice::uniform, neighbor_choice::weighted}) {
    expect_odds(count_members(picks(g, trials() / 20, {.fanouts = {70}, .choice = choice})), odds);
  }
}

TEST(sample_neighbors, weighted_draws_follow_the_weights) {
  const std::vector<double> weights = {1, 0, 2, 4, 9};
  const graph g = star(weights);
  std::map<ids, double> without;
  std::map<ids, double> with;
  for (const vertex_id u : {1, 3, 4, 5}) {
    for (const vertex_id v : {1, 3, 4, 5}) {
      const double both = weights[u - 1] * weights[v - 1];
      with[{std::min(u, v), std::max(u, v)}] += both;
      if (u != v) without[{std::min(u, v), std::max(u, v)}] += both / (16 - weights[u - 1]);
    }
  }
  sampling_options options{.fanouts = {2}, .choice = neighbor_choice::weighted};
  expect_odds(count_sets(picks(g, trials(), options)), without);
  options.with_replacement = true;
  expect_odds(count_sets(picks(g, trials(), options)), with);
}

template <class Time>
ids latest_two(const std::vector<Time>& times, Time before) {
  const graph g = star(std::vector<double>(times.size(), 1), times);
  const device_array<Time> on_device(test_device(), std::vector{before});
  return picks(g, 1, {.fanouts = {2}, .choice = neighbor_choice::latest, .before = on_device})[0];
}

TEST(sample_neighbors, compares_times_as_their_own_type) {
  constexpr std::int64_t large = std::int64_t{1} << 62;
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(latest_two<std::int32_t>({-3, 1, -1, 2, -2}, 2), (ids{2, 3}));
  EXPECT_EQ(latest_two<std::uint32_t>({0, 3'000'000'000, 7, 4'000'000'000}, ~0U), (ids{2, 4}));
  EXPECT_EQ(latest_two<std::int64_t>({large + 2, large, large + 1, -large}, large + 2),
            (ids{2, 3}));
  EXPECT_EQ(latest_two<std::uint64_t>({0, ~0ULL}, ~0ULL), ids{1});
  EXPECT_EQ(latest_two<float>({-2.5F, -nan, -0.F, -1, -3}, 0), (ids{1, 4}));
  EXPECT_EQ(latest_two<double>({0.5, -7, 0.25, 0.75, 0.25}, 0.75), (ids{1, 3}));
}

TEST(sample_neighbors, never_reads_real_times_as_whole_numbers) {
  sliding_window window(100, {.device = test_device()});
  window.apply({ids{0}, ids{1}}, std::vector{5.0});
  const auto edges_before = [&](const auto& before) {
    const sampling_options options{.fanouts = {1}, .before = before};
    return sample_neighbors(window.graph(), ids{0}, options).hops[0].centers.size();
  };
  EXPECT_EQ(edges_before(std::vector{9.0}), 1U);
  EXPECT_THAT([&] { edges_before(std::vector<std::int64_t>{9}); },
              ThrowsMessage<invalid_input>(HasSubstr("of type float64, not int64")));
}

TEST(sampling, takes_no_seeds_and_no_hops) {
  const graph g = star({1});
  EXPECT_EQ(sample_neighbors(g, ids{}, {.fanouts = {3}}).hops[0].centers.size(), 0U);
  EXPECT_EQ(sample_neighbors(g, ids{1}, {}).vertices.to_host(), ids{1});
  EXPECT_TRUE(random_walks(g, ids{}).empty());
  EXPECT_EQ(random_walks(g, ids{1, 0}, {.steps = 0}).to_host(), (ids{1, 0}));
}

TEST(sampling, names_what_it_refuses) {
  const graph g = star({1, -2});
  const auto refuses = [](const char* message) {
    return ThrowsMessage<invalid_input>(HasSubstr(message));
  };
  const auto sampling = [&](const ids& seeds, const sampling_options& options) {
    return [&g, seeds, options] { sample_neighbors(g, seeds, options); };
  };
  const std::vector<std::int32_t> narrow = {1};
  const std::vector<double> nan = {std::numeric_limits<double>::quiet_NaN()};
  constexpr auto latest = neighbor_choice::latest;
  EXPECT_THAT(sampling({3}, {}), refuses("seed 3 is not a vertex"));
  EXPECT_THAT(sampling({0}, {{1}, neighbor_choice::weighted}), refuses("0 to 2 has the weight -2"));
  EXPECT_THAT(sampling({0}, {{1}, latest}), refuses("a time in `before`"));
  EXPECT_THAT(sampling({0}, {{1}, latest, true, false, false, nan}), refuses("with replacement"));
  EXPECT_THAT(sampling({0}, {.incoming = true}), refuses("graph_options::in_edges"));
  EXPECT_THAT(sampling({0}, {.before = narrow}), refuses("values of 8 bytes, not 4"));
  EXPECT_THAT(sampling({0}, {.before = nan}), refuses("entry 0 of `before` is not a number"));
  EXPECT_THAT(sampling({0, 1}, {.before = nan}), refuses("one entry for each seed"));
  EXPECT_THAT(sampling({0}, {.fanouts = {1}, .columns = {"age"}}),
              refuses("no column named 'age'"));
  EXPECT_THAT(sampling({0, 0}, {.fanouts = {3'000'000'000}, .with_replacement = true}),
              refuses("below 2^32"));
  EXPECT_THAT([&] { random_walks(g, ids{3}); }, refuses("start 3 is not a vertex"));
  EXPECT_THAT([&] { random_walks(g, ids{0}, {.use_weights = true}); }, refuses("weight -2"));
  EXPECT_THAT([&] { random_walks(g, ids{0}, {.q = 0}); }, refuses("q is 0"));
}

TEST(random_walks, end_where_no_arc_can_be_taken) {
  const graph g({ids{0, 1, 2}, ids{1, 2, 3}, std::vector{1.0, 1.0, 0.0}},
                {.directed = true, .device = test_device()});
  EXPECT_EQ(random_walks(g, ids{0, 2}, {.steps = 3}).to_host(),
            (ids{0, 1, 2, 3, 2, 3, no_vertex, no_vertex}));
  EXPECT_EQ(random_walks(g.snapshot(), ids{1}, {.steps = 2, .use_weights = true}).to_host(),
            (ids{1, 2, no_vertex}));
}

// A triangle 0 1 2, with 3 joined to 1. The odds of each walk of two steps from 0.
TEST(random_walks, follow_the_weights_and_the_bias) {
  const graph g({ids{0, 0, 1, 1}, ids{1, 2, 2, 3}, std::vector{3.0, 1.0, 2.0, 5.0}},
                {.device = test_device()});
  const auto expect_walks = [&](const walk_options& options, const std::map<ids, double>& odds) {
    const ids walks = random_walks(g, ids(4000, 0), options).to_host();
    std::map<ids, int> seen;
    for (std::size_t i = 0; i < walks.size(); i += 3) ++seen[{walks[i + 1], walks[i + 2]}];
    expect_odds(seen, odds);
  };
  expect_walks({.steps = 2}, {{{1, 0}, 2}, {{1, 2}, 2}, {{1, 3}, 2}, {{2, 0}, 3}, {{2, 1}, 3}});
  expect_walks({.steps = 2, .use_weights = true},
               {{{1, 0}, 0.9}, {{1, 2}, 0.6}, {{1, 3}, 1.5}, {{2, 0}, 1. / 3}, {{2, 1}, 2. / 3}});
  expect_walks({.steps = 2, .use_weights = true, .p = 0.5, .q = 5},
               {{{1, 0}, 2}, {{1, 2}, 2. / 3}, {{1, 3}, 1. / 3}, {{2, 0}, 0.5}, {{2, 1}, 0.5}});
}

}  // namespace
}  // namespace vespid::test
