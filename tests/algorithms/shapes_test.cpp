// Long chains, on which the frontier engine gives up and the host takes over.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include <vespid/algorithms/detail/serial/serial.hpp>
#include <vespid/vespid.hpp>

#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid {
namespace {

using ids = std::vector<vertex_id>;

/// Its vertices have shuffled ids. One more id is an erased vertex.
struct chain {
  chain() : at(test::runs_slowly() ? 3000 : 90'000) {
    std::iota(at.begin(), at.end(), 0);
    std::ranges::shuffle(at, std::mt19937(at.size()));
    for (vertex_id i = 1; i < length(); ++i) link(i - 1, i);
  }

  [[nodiscard]] vertex_id length() const { return static_cast<vertex_id>(at.size()); }

  void link(vertex_id from, vertex_id to) {
    edges.sources.push_back(at[from]);
    edges.targets.push_back(at[to]);
  }

  /// The edge that leaves place i weighs pattern[i], which repeats.
  void weigh(const std::vector<double>& pattern) {
    auto& weights = edges.weights.emplace<std::vector<double>>(edges.sources.size());
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = pattern[i % pattern.size()];
  }

  [[nodiscard]] graph build(bool directed) const {
    graph g(edges,
            {.directed = directed, .num_vertices = length() + 1, .device = test::test_device()});
    g.erase_vertices(ids{length()});
    return g;
  }

  template <class T, class ValueAt>
  [[nodiscard]] std::vector<T> by_id(T if_erased, ValueAt value_at) const {
    std::vector<T> values(length() + 1, if_erased);
    for (vertex_id i = 0; i < length(); ++i) values[at[i]] = static_cast<T>(value_at(i));
    return values;
  }

  [[nodiscard]] ids predecessors() const {
    return by_id(no_vertex, [&](vertex_id i) { return at[i == 0 ? 0 : i - 1]; });
  }

  ids at;  ///< The id at each place.
  edge_list edges;
};

constexpr double no_path = std::numeric_limits<double>::infinity();

TEST(long_chains, bfs_gives_depths_and_parents_up_to_the_limit) {
  const chain path;
  const graph g = path.build(false);
  const bfs_result all = bfs(g, path.at[0], {.parents = true});
  EXPECT_EQ(all.depth.to_host(), path.by_id(unreached, [](vertex_id i) { return i; }));
  EXPECT_EQ(all.parent.to_host(), path.predecessors());

  const vertex_id limit = path.length() - 9;
  EXPECT_EQ(
      bfs(path.build(true), path.at.back(), {.max_depth = limit, .direction = arc_direction::in})
          .depth.to_host(),
      path.by_id(unreached,
                 [&](vertex_id i) { return i < 8 ? unreached : path.length() - 1 - i; }));
  test::expect_refusal([&] { bfs(g, {path.at[0], path.length()}); }, "the source");
}

TEST(long_chains, shortest_paths_give_distances_and_parents_across_zero_weights) {
  for (const double last : {0.0, 0.25}) {
    chain path;
    path.weigh({0, 0, last});
    const auto found = shortest_paths(path.build(false), path.at[0], {.parents = true});
    EXPECT_EQ(found.distance.to_host(),
              path.by_id(no_path, [&](vertex_id i) { return (i - i % 3) * last / 3; }));
    EXPECT_EQ(found.parent.to_host(), path.predecessors());
  }
}

TEST(long_chains, one_shortest_path_lists_every_vertex) {
  chain path;
  const ids most(path.at.begin(), path.at.end() - 5);
  EXPECT_EQ(shortest_path(path.build(true), most.front(), most.back()).vertices.to_host(), most);
  path.weigh({0, 1, 0});
  EXPECT_EQ(shortest_path(path.build(false), most.front(), most.back()).vertices.to_host(), most);
}

TEST(long_chains, a_wheel_is_crossed_by_its_light_rim) {
  chain wheel;
  for (vertex_id i = 2; i < wheel.length(); ++i) wheel.link(0, i);
  std::vector<double> weights(wheel.length() - 1, 0x1p-40);
  weights.resize(wheel.edges.sources.size(), 0x1p40);
  wheel.weigh(weights);
  EXPECT_EQ(shortest_paths(wheel.build(false), wheel.at[0]).distance.to_host(),
            wheel.by_id(no_path, [](vertex_id i) { return i * 0x1p-40; }));
}

TEST(long_chains, each_cycle_of_a_chain_is_a_strong_component) {
  for (const vertex_id size : {1U, 3U, chain().length()}) {
    chain cycles;
    for (vertex_id i = 0; i < cycles.length(); i += size) cycles.link(i + size - 1, i);
    ids smallest;
    for (auto first = cycles.at.begin(); first != cycles.at.end(); first += size) {
      smallest.push_back(*std::min_element(first, first + size));
    }
    const components_result found = strong_components(cycles.build(true));
    EXPECT_EQ(found.count, smallest.size());
    EXPECT_EQ(found.label.to_host(),
              cycles.by_id(no_vertex, [&](vertex_id i) { return smallest[i / size]; }));
  }
}

TEST(long_chains, topological_order_follows_the_longest_path_and_refuses_a_cycle_at_its_end) {
  chain path;
  for (vertex_id i = 7; i < path.length(); i += 7) path.link(i - 5, i);
  const topological_result found = topological_order(path.build(true));
  EXPECT_EQ(found.order.to_host(), path.at);
  EXPECT_EQ(found.generation.to_host(), path.by_id(no_vertex, [](vertex_id i) { return i; }));
  EXPECT_EQ(found.generations, path.length());

  path.link(path.length() - 1, path.length() - 2);
  test::expect_refusal([&] { topological_order(path.build(true)); }, "lies on a cycle");
}

TEST(long_chains, a_tail_is_peeled_up_to_its_triangle) {
  chain tailed;
  tailed.link(2, 0);
  tailed.link(5, 5);
  const auto expected = tailed.by_id(0U, [](vertex_id i) { return i < 3 ? 2 : 1; });
  for (const cores_result& found :
       {core_numbers(tailed.build(false)), core_numbers(tailed.build(true)),
        directed_core_numbers(tailed.build(true))}) {
    EXPECT_EQ(found.core.to_host(), expected);
    EXPECT_EQ(found.max_core, 2U);
  }
}

TEST(long_chains, searches_from_several_sources_each_get_their_own_distances) {
  chain path;
  const ids sources{path.at[0], path.at[10]};
  for (const double weight : {1.0, 0.5}) {
    if (weight != 1) path.weigh({weight});
    const auto found = eccentricity(path.build(true), {.vertices = sources}).eccentricity.to_host();
    EXPECT_EQ(found[sources[0]], weight * (path.length() - 1));
    EXPECT_EQ(found[sources[1]], weight * (path.length() - 11));
  }
}

// Places 3i + 1 and 3i + 2 both join 3i to 3i + 3, so the shortest paths double again and again.
TEST(long_chains, betweenness_shares_the_paths_through_a_chain_of_squares) {
  chain squares;
  squares.edges = {};
  const vertex_id last = squares.length() - 3;
  for (vertex_id i = 0; i < last; i += 3) {
    for (const vertex_id side : {i + 1, i + 2}) {
      squares.link(i, side);
      squares.link(side, i + 3);
    }
  }
  const ids sources{squares.at[0], squares.at[3]};
  const auto expected = squares.by_id(0.0, [&](vertex_id i) {
    if (i == 0 || i > last) return 0.0;
    const double behind = i % 3 == 0 ? last - i : (last - (i - i % 3) - 2) / 2.0;
    return behind * (i > 3 ? 2 : 1) * squares.length() / 2;
  });
  test::expect_close(betweenness(squares.build(true), {.sources = sources}).centrality, expected);
  squares.weigh({0.5});
  test::expect_close(
      betweenness(squares.build(true), {.use_weights = true, .sources = sources}).centrality,
      expected);
}

detail::host_lists lists_of(const test::sample_graph& sample) {
  std::vector<std::uint64_t> starts{0};
  ids targets;
  std::vector<double> weights;
  for (const auto& list : sample.arcs) {
    for (const auto& [target, weight] : list) {
      targets.push_back(target);
      weights.push_back(weight);
    }
    starts.push_back(targets.size());
  }
  return {{device::cpu(), starts}, {device::cpu(), targets}, {device::cpu(), weights}};
}

TEST(long_chains, the_hosts_algorithms_agree_with_the_engine_on_other_shapes_too) {
  test::for_each_sample([](const test::sample_graph& sample) {
    if (sample.vertices.empty()) return;
    const detail::host_lists lists = lists_of(sample);
    const ids sources{sample.vertices.front(), sample.vertices.back(), sample.vertices.front()};
    EXPECT_EQ(detail::serial::depths(lists, sources, 3),
              bfs(sample.g, sources, {.max_depth = 3}).depth.to_host());
    EXPECT_EQ(detail::serial::distances(lists, sources),
              shortest_paths(sample.g, sources).distance.to_host());
    const ids parts = detail::serial::strong_components(lists);
    const ids expected = strong_components(sample.g).label.to_host();
    for (const vertex_id v : sample.vertices) EXPECT_EQ(parts[v], expected[v]);
    if (!sample.g.directed()) {
      EXPECT_EQ(detail::serial::core_numbers(lists), core_numbers(sample.g).core.to_host());
    }
  });
}

}  // namespace
}  // namespace vespid
