// Rows that repeat a pair: the rule of a constructor, counting, and pairs that repeat very often.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <random>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using reals = std::vector<double>;
using pair = graph_model::edge;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr on_duplicate rules[] = {on_duplicate::replace, on_duplicate::keep, on_duplicate::sum,
                                  on_duplicate::least};
constexpr double infinity = std::numeric_limits<double>::infinity();

graph build(const edge_batch& rows, bool directed = false) {
  graph_options options{.directed = directed, .device = test_device()};
  for (const column_span& column : rows.columns) {
    options.columns.push_back({column.name(), column.width()});
  }
  return graph(rows, options);
}

reals weights_of(const graph& g) {
  return std::get<device_array<double>>(g.to_csr().weights).to_host();
}

std::optional<pair> refused_pair(const edge_batch& rows, bool directed = false) {
  try {
    build(rows, directed);
    return std::nullopt;
  } catch (const repeated_edge& problem) {
    return pair{problem.source, problem.target};
  }
}

TEST(repeats, of_a_weighted_pair_need_a_rule) {
  edge_list list{.sources = {3, 1, 1, 2}, .targets = {4, 2, 2, 1}, .weights = reals{9, 2, 1, 4}};
  EXPECT_THAT([&] { graph(list, {.device = test_device()}); },
              ThrowsMessage<repeated_edge>(
                  testing::AllOf(HasSubstr("(1, 2)"), HasSubstr("sum, least, replace or keep"))));
  for (const auto& [rule, weight] : {std::pair{on_duplicate::replace, 4.0},
                                     {on_duplicate::keep, 2.0},
                                     {on_duplicate::sum, 7.0},
                                     {on_duplicate::least, 1.0}}) {
    list.duplicates = rule;
    EXPECT_EQ(weights_of(graph(list, {.device = test_device()})), (reals{weight, weight, 9, 9}));
  }
}

TEST(repeats, need_no_rule_without_weights_or_in_a_stream_of_updates) {
  const ids from{1, 1, 2};
  const ids to{2, 2, 1};
  const reals weights{1, 2, 3};
  EXPECT_EQ(build({from, to}).num_edges(), 1U);
  EXPECT_EQ(build({from, to}).weights(), weight_type::none);
  EXPECT_EQ(graph({from, to, weights}, {.weights = weight_type::none, .device = test_device()})
                .num_edges(),
            1U);
  const std::vector kinds(3, update_kind::insert);
  EXPECT_EQ(weights_of(build({from, to, weights, {}, kinds})), (reals{3, 3}));
  graph later({.device = test_device()});
  later.apply({from, to, weights});
  EXPECT_EQ(weights_of(later), (reals{3, 3}));
}

TEST(repeats, leave_out_a_list_that_has_every_edge_from_both_ends) {
  const ids from{0, 1, 2, 5, 2};
  const ids to{1, 0, 5, 2, 2};
  const reals weights{3, 3, 4, 4, 7};
  EXPECT_EQ(weights_of(build({from, to, weights})), (reals{3, 3, 7, 4, 4}));
  EXPECT_EQ(refused_pair({.sources = from, .targets = to, .weights = weights, .drop_loops = true}),
            std::nullopt);
  EXPECT_EQ(refused_pair({from, to, weights, {{"time", weights}}}), (pair{0, 1}));
  EXPECT_EQ(refused_pair({from, to, reals{3, 3, 4, 5, 7}}), (pair{2, 5}));
  EXPECT_EQ(refused_pair({from, to, reals{3, 3, 4, 5, 7}}, true), std::nullopt);
  EXPECT_EQ(refused_pair({ids{0, 5, 2}, ids{1, 2, 5}, reals{1, 1, 1}}), (pair{2, 5}));
  EXPECT_EQ(refused_pair({ids{0, 1, 5, 5}, ids{1, 0, 2, 2}, reals{1, 1, 1, 1}}), (pair{2, 5}));
  EXPECT_EQ(refused_pair({ids{5, 5}, ids{2, 2}, reals{1, 1}}, true), (pair{5, 2}));
}

TEST(repeats, of_a_loop_count_unless_loops_are_dropped) {
  const ids ends{4, 4};
  const reals weights{1, 1};
  EXPECT_EQ(refused_pair({ends, ends, weights}), (pair{4, 4}));
  EXPECT_EQ(
      refused_pair({.sources = ends, .targets = ends, .weights = weights, .drop_loops = true}),
      std::nullopt);
}

TEST(repeats, are_counted_by_a_sum_without_weights) {
  const ids from{1, 2, 1, 3, 3};
  const ids to{2, 1, 2, 3, 3};
  const edge_batch rows{.sources = from, .targets = to, .duplicates = on_duplicate::sum};
  EXPECT_EQ(weights_of(build(rows)), (reals{3, 3, 2}));
  EXPECT_EQ(weights_of(build(rows, true)), (reals{2, 1, 2}));

  graph g({.device = test_device()});
  g.apply(rows);
  EXPECT_EQ(g.apply(rows).changed(), 2U);
  EXPECT_EQ(weights_of(g), (reals{6, 6, 4}));

  graph told({.weights = weight_type::none, .device = test_device()});
  told.apply(rows);
  EXPECT_EQ(told.weights(), weight_type::none);
  graph unweighted = build({from, to});
  EXPECT_THAT([&] { unweighted.apply(rows); },
              ThrowsMessage<invalid_input>(HasSubstr("counts its rows")));
}

TEST(repeats, are_summed_as_doubles) {
  const ids ends(3, 0);
  const std::vector<float> weights{0x1p24F, 1, 1};
  const edge_batch rows{ends, ends, weights, {}, {}, on_duplicate::sum};
  EXPECT_EQ(weights_of(build(rows)), reals{0x1p24 + 2});
  const graph narrow(rows, {.weights = weight_type::float32, .device = test_device()});
  EXPECT_EQ(std::get<device_array<float>>(narrow.to_csr().weights).to_host()[0], 0x1p24F + 2);
}

template <class T>
void expect_latest(std::vector<T> times, T latest) {
  // Padding puts the times that matter within blocks that are folded apart.
  const std::size_t given = times.size();
  times.resize(100, times.back());
  for (const std::size_t count : {given, std::size_t{60}, times.size()}) {
    const ids from(count, 0);
    const ids to(count, 1);
    const std::span<const T> when = std::span(times).first(count);
    for (const on_duplicate rule : rules) {
      const graph g = build({from, to, reals(count, 1), {{"time", when}}, {}, rule});
      EXPECT_EQ(g.column<T>("time").to_host(), std::vector<T>(2, latest));
    }
  }
}

TEST(repeats, leave_the_latest_time_in_a_graph_that_is_built) {
  expect_latest<double>({10, NAN, 30, -40, NAN}, 30);
  expect_latest<float>({NAN, -2, -1, -3}, -1);
  expect_latest<std::int32_t>({-5, 3, -1}, 3);
  expect_latest<std::uint32_t>({5, ~0U, 1}, ~0U);
  expect_latest<std::int64_t>({no_date, (1LL << 60) + 1, 1LL << 60, no_date}, (1LL << 60) + 1);
  expect_latest<std::uint64_t>({5, ~0ULL, 1}, ~0ULL);

  const ids ends{0, 0, 0};
  const std::vector kinds{update_kind::insert, update_kind::erase, update_kind::insert};
  graph g = build({ends, ends, {}, {{"time", reals{9, 8, 7}}}, kinds});
  EXPECT_EQ(g.column<double>("time").to_host(), reals{7});
  g.apply({ends, ends, {}, {{"time", reals{5, 6, 4}}}});
  EXPECT_EQ(g.column<double>("time").to_host(), reals{4});
}

// Runs of every length around the blocks' lie among single updates. The sums are exact.
updates with_hot_pairs(std::mt19937& random, on_duplicate rule, unsigned erasures_in_4096) {
  std::vector<pair> pairs;
  const int longest = runs_slowly() ? 2100 : 33'000;
  for (const int length : {31, 32, 33, 64, 1023, 1024, longest}) {
    pairs.insert(pairs.end(), length, {random() % 6, random() % 6 + length % 7 * 6});
  }
  for (int i = 0; i < 200; ++i) pairs.emplace_back(random() % 6, random() % 50);
  std::ranges::shuffle(pairs, random);

  updates made{.duplicates = rule, .drop_loops = random() % 4 == 0};
  const bool has_weights = random() % 4 > 0;
  const bool has_tags = random() % 2 == 0;
  for (const auto& [u, v] : pairs) {
    made.sources.push_back(u);
    made.targets.push_back(v);
    made.times.push_back(random());
    if (has_weights) made.weights.push_back(static_cast<double>(random() % 4000) / 8 - 100);
    if (has_tags) made.tags.push_back(random());
    if (erasures_in_4096 == 0) continue;
    made.kinds.push_back(random() % 4096 < erasures_in_4096 ? update_kind::erase
                                                            : update_kind::insert);
  }
  return made;
}

TEST(repeats, of_hot_pairs_follow_the_model) {
  std::mt19937 random(3);
  for (const bool directed : {false, true}) {
    const graph_options options{.directed = directed,
                                .in_edges = true,
                                .weights = directed ? weight_type::float32 : weight_type::float64,
                                .columns = {{"tag", 4}, {"time", 8}},
                                .device = test_device()};
    graph g(options);
    graph_model expected(options);
    for (const on_duplicate rule : rules) {
      for (const unsigned erasures : {0, directed ? 1 : 100}) {
        const updates batch = with_hot_pairs(random, rule, erasures);
        expect_equal(g.apply(batch.batch()), expected.apply(batch));
        ASSERT_NO_FATAL_FAILURE(expected.expect_equal(g));
      }
    }
  }
}

// The sum as batch/repeats.hpp defines it: the largest blocks first, each a sum of 32 smaller ones.
double sum_in_blocks(std::span<const double> terms, std::size_t block) {
  if (terms.size() == 1) return terms[0];
  double sum = 0;
  while (!terms.empty()) {
    while (block > terms.size()) block /= 32;
    sum += sum_in_blocks(terms.first(block), block / 32);
    terms = terms.subspan(block);
  }
  return sum;
}

TEST(repeats, have_one_sum_wherever_they_lie_in_a_batch) {
  std::mt19937 random(5);
  reals terms(runs_slowly() ? 2500 : 70'001);
  for (double& term : terms) term = std::exp(static_cast<double>(random() % 3000) / 100);
  const double expected = sum_in_blocks(terms, 1U << 20);
  for (const std::size_t others : {0, 1, 45}) {
    ids from(terms.size(), 7);
    ids to(terms.size(), 9);
    reals weights = terms;
    from.resize(terms.size() + others, 8);
    to.resize(terms.size() + others, 0);
    weights.resize(terms.size() + others, 1);
    const reals found = weights_of(build({from, to, weights, {}, {}, on_duplicate::sum}));
    EXPECT_EQ(std::ranges::count(found, expected), 2) << others;
  }
}

TEST(repeats, of_a_hot_pair_may_not_lose_their_sum) {
  const ids ends(2000, 1);
  const auto sum_with = [&](double usual, double early, double late) {
    reals weights(ends.size(), usual);
    weights[40] = early;
    weights[1500] = late;
    return weights_of(build({ends, ends, weights, {}, {}, on_duplicate::sum}));
  };
  EXPECT_EQ(sum_with(1, infinity, 1), reals{infinity});
  const auto refuses = ThrowsMessage<invalid_input>(HasSubstr("update 1999 gives its edge"));
  EXPECT_THAT([&] { sum_with(1, infinity, -infinity); }, refuses);
  EXPECT_THAT([&] { sum_with(1, 1e308, 1e308); }, refuses);
  EXPECT_THAT([&] { sum_with(1e306, 1, 1); }, refuses);
}

}  // namespace
}  // namespace vespid::test
