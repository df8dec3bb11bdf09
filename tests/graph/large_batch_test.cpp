// Batches large enough to fill a GPU, so that groups really race, against a std::set.
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/error.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

TEST(graph, rounds_of_skewed_inserts_and_erases_agree_with_a_set) {
  const std::size_t count = test_device().kind() == device_kind::cuda ? 300'000 : 10'000;
  std::mt19937 random(3);
  const auto skewed = [&] { return random() % (1 + (count / 2 >> random() % 16)); };
  graph g({.directed = true, .device = test_device()});
  std::set<std::uint64_t> expected;

  for (const unsigned percent_erased : {0, 0, 100, 40, 0, 100}) {
    std::vector<vertex_id> sources(count);
    std::vector<vertex_id> targets(count);
    std::vector<update_kind> kinds(count, update_kind::insert);
    for (std::size_t i = 0; i < count; ++i) {
      std::uint64_t key = std::uint64_t{skewed()} << 32 | skewed();
      if (random() % 100 < percent_erased) {
        kinds[i] = update_kind::erase;
        if (const auto next = expected.lower_bound(key); next != expected.end()) key = *next;
        expected.erase(key);
      } else {
        expected.insert(key);
      }
      sources[i] = key >> 32;
      targets[i] = static_cast<vertex_id>(key);
    }
    g.apply({.sources = sources, .targets = targets, .kinds = kinds});

    g.validate();
    ASSERT_EQ(g.num_arcs(), expected.size());
    const coo_arrays arcs = g.to_coo();
    sources = arcs.sources.to_host();
    targets = arcs.targets.to_host();
    std::size_t i = 0;
    for (const std::uint64_t key : expected) {
      if (key != (std::uint64_t{sources[i]} << 32 | targets[i])) FAIL() << "at arc " << i;
      ++i;
    }
  }
}

// The hub's block is full, so one more arc moves it, to a run that the heap must grow for.
TEST(graph, a_failure_while_the_heap_grows_is_undone_or_survived) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  const vertex_id degree = test_device().kind() == device_kind::cuda ? 1 << 23 : 1 << 17;
  const std::vector<vertex_id> hub(degree);
  std::vector<vertex_id> leaves(degree);
  std::iota(leaves.begin(), leaves.end(), 1);
  const std::vector<vertex_id> loop = {0};
  graph g(edge_batch{.sources = hub, .targets = leaves},
          {.directed = true, .weights = weight_type::float64, .device = test_device()});

  std::set<std::size_t> sizes_after_growth;
  for (const std::int64_t failures : {1, 1000}) {
    for (int successes = 0, is_past_all = 0; is_past_all == 0; ++successes) {
      SCOPED_TRACE(successes);
      g.compact();
      const std::size_t held = g.memory().held;
      detail::fail_allocations_after(successes, failures);
      try {
        g.insert_edges(loop, loop);
      } catch (const out_of_memory&) {
        detail::fail_allocations_after(-1);
        ASSERT_EQ(g.num_arcs(), degree);
        ASSERT_TRUE(failures > 1 || g.memory().held == held);
        continue;
      }
      is_past_all = detail::allocation_must_fail() ? 1 : 0;
      detail::fail_allocations_after(-1);
      sizes_after_growth.insert(g.memory().held);
      ASSERT_EQ(g.erase_edges(loop, loop).erased(), 1U);
      g.validate();
    }
  }
  EXPECT_EQ(g.to_csr().targets.to_host(), leaves);
  // With room to spare, and without it where that was refused.
  EXPECT_EQ(sizes_after_growth.size(), 2U);
}

}  // namespace
}  // namespace vespid::test
