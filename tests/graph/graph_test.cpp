// The graph's rules, each on a small example.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include <vespid/algorithms/components.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/error.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using testing::HasSubstr;
using testing::ThrowsMessage;

graph undirected(const ids& sources, const ids& targets, weight_vector weights = {}) {
  return graph(edge_list{.sources = sources, .targets = targets, .weights = std::move(weights)},
               {.device = test_device()});
}

std::vector<float> weights_of(const graph& g) {
  return std::get<device_array<float>>(g.to_csr().weights).to_host();
}

TEST(graph, an_edge_is_kept_whichever_end_comes_first) {
  const graph g = undirected({1, 2, 3, 2}, {2, 3, 1, 1});
  EXPECT_EQ(g.num_edges(), 3U);
  const csr_arrays csr = g.to_csr();
  EXPECT_EQ(csr.offsets.to_host(), (std::vector<std::uint64_t>{0, 0, 2, 4, 6}));
  EXPECT_EQ(csr.targets.to_host(), (ids{2, 3, 1, 3, 1, 2}));
  EXPECT_EQ(g.degrees().to_host(), (ids{0, 2, 2, 2}));
  EXPECT_EQ(g.has_edges(ids{1, 3, 0, 9, 1}, ids{3, 1, 1, 1, no_vertex}).to_host(),
            (std::vector<std::uint8_t>{1, 1, 0, 0, 0}));
}

TEST(graph, erasing_twice_erases_once) {
  graph g = undirected({1, 2}, {2, 3});
  EXPECT_EQ(g.erase_edges(ids{1}, ids{2}).erased(), 1U);
  EXPECT_EQ(g.erase_edges(ids{1, 1, 70}, ids{2, 3, 80}).erased(), 0U);
  EXPECT_EQ(g.num_edges(), 1U);
  EXPECT_EQ(g.id_bound(), 4U);
  g.insert_edges(ids{1}, ids{3});
  EXPECT_EQ(g.num_edges(), 2U);
}

TEST(graph, duplicates_in_a_batch_count_once) {
  graph g = undirected({1}, {2});
  EXPECT_EQ(g.insert_edges(ids{1, 2, 2, 2}, ids{2, 1, 3, 3}).inserted(), 1U);
  EXPECT_EQ(g.num_edges(), 2U);
  g.erase_edges(ids{2}, ids{3});
  EXPECT_EQ(g.num_edges(), 1U);
}

TEST(graph, an_erased_vertex_leaves_nothing_behind_and_can_return) {
  graph g = undirected({0, 0, 0, 0, 1}, {0, 1, 2, 3, 2});
  EXPECT_EQ(g.erase_vertices(ids{0}).erased(), 4U);
  EXPECT_EQ(g.num_vertices(), 3U);
  EXPECT_EQ(g.num_edges(), 1U);
  EXPECT_EQ(connected_components(g).count, 2U);
  g.insert_edges(ids{3}, ids{0});
  EXPECT_TRUE(g.has_vertex(0));
}

TEST(graph, an_empty_graph_answers_everything) {
  graph g({.device = test_device()});
  EXPECT_EQ(g.erase_edges(ids{1}, ids{2}).erased(), 0U);
  EXPECT_EQ(g.insert_edges(ids{}, ids{}).inserted_edges().sources.size(), 0U);
  g.compact();
  g.validate();
  EXPECT_EQ(g.to_csr().offsets.to_host(), std::vector<std::uint64_t>{0});
  EXPECT_FALSE(g.has_vertex(0));
}

TEST(graph, braces_mean_options) {
  EXPECT_TRUE(graph({.directed = true}).directed());
  EXPECT_EQ(graph({.num_vertices = 10}).num_vertices(), 10U);
  EXPECT_EQ(graph({.columns = {{"a"}, {"b"}}}).column_index("b"), 1U);
}

TEST(graph, stays_unweighted_if_its_first_weights_are_refused) {
  graph g({.num_vertices = 2, .device = test_device()});
  EXPECT_THROW(g.insert_edges(ids{0}, ids{no_vertex}, std::vector{1.0}), invalid_input);
  EXPECT_EQ(g.weights(), weight_type::none);
  g.insert_edges(ids{0}, ids{1});
  g.validate();
}

TEST(graph, takes_arrays_from_its_device) {
  graph g({.directed = true, .device = test_device()});
  const device_array<vertex_id> sources(test_device(), ids{4, 2});
  const device_array<float> weights(test_device(), std::vector{0.5F, 0.25F});
  g.insert_edges(sources, ids{1, 3}, weights);
  EXPECT_EQ(g.to_coo().sources.to_host(), (ids{2, 4}));
  EXPECT_EQ(weights_of(g), (std::vector{0.25F, 0.5F}));
}

TEST(graph, weights_are_never_dropped_unasked) {
  graph g = undirected({0}, {1});
  EXPECT_THAT([&] { g.insert_edges(ids{1}, ids{2}, std::vector{2.0}); },
              ThrowsMessage<invalid_input>(HasSubstr("graph_options::weights")));
  graph told({.weights = weight_type::none, .device = test_device()});
  told.insert_edges(ids{1}, ids{2}, std::vector{2.0});
  EXPECT_EQ(told.weights(), weight_type::none);
}

TEST(graph, a_bad_batch_is_named_and_changes_nothing) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  graph g = undirected({0}, {1}, std::vector{infinity});
  const auto expect_refused = [&](const edge_batch& batch, const char* message) {
    EXPECT_THAT([&] { g.apply(batch); }, ThrowsMessage<invalid_input>(HasSubstr(message)));
    g.validate();
    EXPECT_EQ(g.id_bound(), 2U);
    EXPECT_EQ(weights_of(g), (std::vector{infinity, infinity}));
  };
  const ids two = {5, 1};
  expect_refused({two, ids{6}}, "2 sources but 1 targets");
  expect_refused({two, two, std::vector{1.F}}, "2 sources but 1 weights");
  expect_refused({two, ids{6, no_vertex}}, "update 1 names vertex 4294967295");
  expect_refused({two, two, std::vector{1.F, std::numeric_limits<float>::quiet_NaN()}},
                 "update 1 has a weight that is not a number");
  expect_refused({two, ids{6, 0}, std::vector{1.F, -infinity}, {}, {}, on_duplicate::sum},
                 "update 1 gives its edge a weight");
  expect_refused({two, two, std::vector{1e300, 1.0}}, "update 0 gives its edge a weight");
  expect_refused({ids{5, 5}, ids{6, 6}, std::vector{3e38F, 3e38F}, {}, {}, on_duplicate::sum},
                 "update 1 gives its edge a weight");
  expect_refused({two, two, {}, {{"age", two}}}, "no column named 'age'");
  expect_refused({two, two, {}, {}, std::vector{update_kind::erase}}, "2 sources but 1 kinds");
  const std::span<const vertex_id> too_many(two.data(), max_batch_size + 1);
  expect_refused({too_many, too_many}, "at most 500000000 updates");
  EXPECT_THAT([&] { g.erase_vertices(ids{0, 2}); },
              ThrowsMessage<invalid_input>(HasSubstr("cannot erase vertex 2")));
  EXPECT_THROW(g.add_vertices(no_vertex), invalid_input);
  EXPECT_EQ(g.num_edges(), 1U);
}

// `count` vertices from `first` on, each with `degree` arcs.
edge_list block_of_lists(vertex_id first, vertex_id count, vertex_id degree) {
  edge_list made;
  for (vertex_id i = 0; i < count * degree; ++i) {
    made.sources.push_back(first + i / degree);
    made.targets.push_back(i % degree);
  }
  return made;
}

TEST(graph, keeps_its_memory_limit_and_reuses_what_other_sizes_freed) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  constexpr std::size_t limit = std::size_t{7} << 20;
  graph g({.directed = true, .max_memory = limit, .device = test_device()});
  EXPECT_THAT([&] { g.insert_edges(ids{0}, ids{4'000'000'000}); },
              ThrowsMessage<out_of_memory>(HasSubstr("its memory limit is 7340032")));

  for (const vertex_id degree : {16, 5000, 200}) {
    const vertex_id lists = 100'000 / degree;
    vertex_id filled = 0;
    try {
      for (;; filled += lists) {
        const edge_list more = block_of_lists(filled, lists, degree);
        g.insert_edges(more.sources, more.targets);
      }
    } catch (const out_of_memory&) {
      EXPECT_EQ(g.num_arcs(), filled * degree);
    }
    g.validate();
    EXPECT_LE(g.memory().held, limit);
    EXPECT_GT(g.memory().used, limit / 4);
    const edge_list all = block_of_lists(0, filled, degree);
    EXPECT_EQ(g.erase_edges(all.sources, all.targets).erased(), all.sources.size());
  }
  const std::size_t before = g.memory().held;
  g.compact();
  EXPECT_LT(g.memory().held, before / 2);
  EXPECT_EQ(g.memory().scratch, 0U);
}

TEST(graph, says_if_even_an_empty_one_is_over_its_memory_limit) {
  EXPECT_THAT([] { graph({.max_memory = 100, .device = test_device()}); },
              ThrowsMessage<out_of_memory>(HasSubstr("bytes, but its memory limit is 100")));
}

TEST(graph, a_refused_change_gives_back_what_it_mapped) {
  graph g({.directed = true, .in_edges = true, .max_memory = 13 << 20, .device = test_device()});
  g.insert_edges(ids{0}, ids{1});
  const std::size_t held = g.memory().held;
  EXPECT_THROW(g.add_vertices(750'000), out_of_memory);
  EXPECT_EQ(g.memory().held, held);

  if (on_emulated_warps()) return;
  edge_list many = block_of_lists(0, 1300, 1000);
  many.targets.back() = 100'000;
  EXPECT_THROW(g.insert_edges(many.sources, many.targets), out_of_memory);
  EXPECT_EQ(g.memory().held, held);
  EXPECT_EQ(g.memory().scratch, 0U);
  g.insert_edges(ids{5}, ids{90'000});
  g.validate();
  EXPECT_EQ(g.num_arcs(), 2U);
}

}  // namespace
}  // namespace vespid::test
