#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <limits>
#include <random>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/streams/detail/summaries.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

using detail::sum_up;

template <class T>
device_array<T> on_device(const std::vector<T>& values) {
  return {test_device(), std::span(values)};
}

TEST(summaries, sum_up_searches_exactly) {
  std::array<detail::summary_cache, 3> caches;
  const auto depth = on_device<std::uint32_t>({0, unreached, 4'000'000'000, 3'000'000'000});
  const auto deep =
      sum_up(test_device(), [&](auto find) { return find.of_depths(depth, caches[0]); });
  EXPECT_EQ(std::tuple(deep.vertices, deep.farthest, deep.sum),
            std::tuple(3U, 4'000'000'000U, 7'000'000'000U));

  // Added one by one in double precision, the small ones would all be lost.
  std::vector<double> values{0x1p60, std::numeric_limits<double>::infinity(), 0};
  values.resize(3 + 2048, 0.25);
  const auto distance = on_device(values);
  const auto far =
      sum_up(test_device(), [&](auto find) { return find.of_distances(distance, caches[1]); });
  EXPECT_EQ(std::tuple(far.vertices, far.farthest, far.sum),
            std::tuple(2050U, 0x1p60, 0x1p60 + 512));
  EXPECT_EQ(sum_up(test_device(), [&](auto find) { return find.of_distances({}, caches[2]); }).sum,
            0);
}

TEST(summaries, find_the_largest_component_and_the_best_vertices) {
  std::mt19937 random(1);
  for (const vertex_id count : {1, 70, 6001}) {
    graph g({.num_vertices = count + 1, .device = test_device()});
    g.erase_vertices(std::vector{count});
    std::vector<vertex_id> labels(count + 1, no_vertex);
    std::vector<vertex_id> sizes(count);
    std::vector<double> scores(count + 1, 1);
    for (vertex_id v = 0; v < count; ++v) {
      ++sizes[labels[v] = v == 0 || random() % 9 == 0 ? v : labels[random() % v]];
      scores[v] = -static_cast<double>(random() % 900);
    }
    const auto label = on_device(labels);
    EXPECT_EQ(sum_up(test_device(), [&](auto find) { return find.largest_component(label); }),
              std::ranges::max(sizes));

    const auto score = on_device(scores);
    scores.pop_back();
    std::ranges::sort(scores, std::greater<>());
    for (const std::size_t wanted : {1, 10}) {
      const double least = scores[std::min<std::size_t>(wanted, count) - 1];
      const auto leaders =
          sum_up(test_device(), [&](auto find) { return find.leaders(score, wanted, &g); });
      EXPECT_EQ(std::ranges::count_if(leaders, [&](auto one) { return one.score >= least; }),
                std::ranges::count_if(scores, [&](double one) { return one >= least; }));
      EXPECT_LT(leaders.size(), 100);
    }
  }
}

}  // namespace
}  // namespace vespid::test
