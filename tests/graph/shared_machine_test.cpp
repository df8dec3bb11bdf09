// Graphs on a machine that limits their addresses, lends them its memory, or forks.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <fstream>
#include <map>
#include <numeric>
#include <optional>
#include <random>

#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/leiden.hpp>
#include <vespid/datasets/generate.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/allocator.hpp>

#include "forked_child.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

/// As `ulimit -v`, but counted from the addresses that the process has already.
class spare_addresses {
 public:
  explicit spare_addresses(std::size_t bytes) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    ::getrlimit(RLIMIT_AS, &usual_);
    const rlimit tight{std::min(usual_.rlim_cur, (pages * ::getpagesize()) + bytes),
                       usual_.rlim_max};
    ::setrlimit(RLIMIT_AS, &tight);
  }
  spare_addresses(const spare_addresses&) = delete;
  spare_addresses& operator=(const spare_addresses&) = delete;
  ~spare_addresses() { ::setrlimit(RLIMIT_AS, &usual_); }

 private:
  rlimit usual_{};
};

using arc_weights = std::map<std::pair<vertex_id, vertex_id>, double>;

arc_weights arcs_of(const graph& g) {
  const coo_arrays arcs = g.to_coo();
  const auto sources = arcs.sources.to_host();
  const auto targets = arcs.targets.to_host();
  const auto weights = std::get<device_array<double>>(arcs.weights).to_host();
  arc_weights all;
  for (std::size_t i = 0; i < sources.size(); ++i) all[{sources[i], targets[i]}] = weights[i];
  return all;
}

graph_options with_six_arrays() {
  return {
      .directed = true, .in_edges = true, .weights = weight_type::float64, .device = test_device()};
}

graph one_arc(vertex_id target) {
  graph g(with_six_arrays());
  g.insert_edges(std::vector<vertex_id>{0}, std::vector{target}, std::vector{0.5});
  return g;
}

TEST(address_limit, lets_a_graph_grow_by_moving_while_snapshots_keep_their_arcs) {
  one_arc(1).validate();  // A GPU's context and pool take their addresses now.
  const spare_addresses limit(std::size_t{4} << 30);
  graph g(with_six_arrays());
  arc_weights model;
  std::vector<std::pair<graph, arc_weights>> past;
  std::mt19937 random(1);
  const std::size_t most = runs_slowly() ? 20'000 : 300'000;
  for (std::size_t count = 1; count < most; count *= 4) {
    std::vector<vertex_id> sources(count);
    std::vector<vertex_id> targets(count);
    std::vector<double> weights(count, static_cast<double>(count));
    for (std::size_t i = 0; i < count; ++i) {
      model[{sources[i] = random() % (4 * count), targets[i] = random() % 100}] = weights[i];
    }
    g.insert_edges(sources, targets, weights);
    if (count == 16 || count == 4096) past.emplace_back(g.snapshot(), model);
  }
  g.validate();
  EXPECT_TRUE(arcs_of(g) == model);
  for (const auto& [snapshot, arcs] : past) EXPECT_TRUE(arcs_of(snapshot) == arcs);
  past.clear();
  g.validate();
}

TEST(address_limit, leaves_room_for_many_small_graphs) {
  one_arc(1).validate();
  const spare_addresses limit(std::size_t{8} << 30);
  const vertex_id count = runs_slowly() ? 20 : 200;
  std::vector<graph> graphs;
  graphs.reserve(count);
  for (vertex_id i = 0; i < count; ++i) graphs.push_back(one_arc(i));
  for (vertex_id i = 0; const graph& g : graphs)
    EXPECT_EQ(arcs_of(g), (arc_weights{{{0, i++}, 0.5}}));
}

TEST(many_graphs, can_be_alive_in_their_thousands) {
  if (runs_very_slowly()) GTEST_SKIP() << "It is the same code as on the CPU.";
  // On a GPU, each takes two pages of 2 MiB.
  std::vector<graph> graphs;
  for (vertex_id i = 0; i < 3000; ++i) {
    graphs.emplace_back(graph_options{.device = test_device()})
        .insert_edges(std::vector<vertex_id>{0}, std::vector{1 + (i % 50)});
  }
  for (vertex_id i = 0; const graph& g : graphs)
    EXPECT_EQ(connected_components(g).count, 1 + (i++ % 50));
}

/// Hands out arrays that were allocated before it was set, so it serves on every device.
class lending_allocator final : public allocator {
 public:
  explicit lending_allocator(std::size_t bytes) : arena_(test_device(), bytes) {
    set_allocator(this);
  }
  lending_allocator(const lending_allocator&) = delete;
  lending_allocator& operator=(const lending_allocator&) = delete;
  ~lending_allocator() override { set_allocator(nullptr); }

  void* allocate(device where, std::size_t bytes, stream /*order*/) override {
    if (where != test_device() || bytes < 1000) return nullptr;
    if (bytes > arena_.size() - used) throw std::bad_alloc();
    void* const memory = arena_.data() + std::exchange(used, (used + bytes + 255) / 256 * 256);
    on_loan[memory] = bytes;
    return memory;
  }
  void deallocate(device /*where*/, void* memory, std::size_t bytes,
                  stream /*order*/) noexcept override {
    EXPECT_EQ(on_loan[memory], bytes);
    on_loan.erase(memory);
  }

  std::size_t used = 0;
  std::map<const void*, std::size_t> on_loan;

 private:
  device_array<std::byte> arena_;
};

graph small_road_map(device where) {
  return graph(generate_graph(graph_kind::road, {.scale = 10}), {.device = where});
}

TEST(users_allocator, gives_scratch_and_results_and_gets_them_all_back) {
  const graph g = small_road_map(test_device());
  const std::vector<vertex_id> expected = leiden(g).community.to_host();
  lending_allocator lender(std::size_t{1} << 30);
  std::optional found = leiden(g);
  EXPECT_EQ(found->community.to_host(), expected);
  EXPECT_THAT(lender.on_loan, testing::ElementsAre(testing::Key(found->community.data())));
  EXPECT_GT(lender.used, 10 * expected.size() * sizeof(vertex_id));
  set_allocator(nullptr);
  found.reset();
  EXPECT_THAT(lender.on_loan, testing::IsEmpty());
}

TEST(users_allocator, that_is_full_refuses_a_batch_whole) {
  graph g = one_arc(1);
  std::vector<vertex_id> ids(5000);
  std::iota(ids.begin(), ids.end(), 0);
  const std::vector<double> weights(ids.size(), 1);
  {
    const lending_allocator lender(4096);
    EXPECT_THROW(g.insert_edges(ids, ids, weights), out_of_memory);
    EXPECT_THAT(lender.on_loan, testing::IsEmpty());
  }
  EXPECT_EQ(arcs_of(g), (arc_weights{{{0, 1}, 0.5}}));
  EXPECT_EQ(g.insert_edges(ids, ids, weights).inserted(), ids.size());
}

TEST(forked_child, works_on_the_cpu_with_what_it_inherits) {
  if (!forked_child_may_start_threads()) GTEST_SKIP() << "The sanitizer forbids it.";
  graph g = small_road_map(device::cpu());
  const std::vector<vertex_id> expected = leiden(g).community.to_host();
  EXPECT_TRUE(holds_in_forked_child([&] {
    const bool is_same = leiden(g).community.to_host() == expected;
    return is_same && g.erase_vertices(std::vector<vertex_id>{40}).erased() > 0;
  }));
  EXPECT_TRUE(g.has_vertex(40));
}

TEST(forked_child, is_told_that_it_has_lost_the_gpu) {
  if (test_device() == device::cpu()) GTEST_SKIP() << "It needs a GPU.";
  std::optional g = small_road_map(test_device());
  EXPECT_TRUE(holds_in_forked_child([&] {
    try {
      leiden(*g);
      return false;
    } catch (const device_error& refusal) {
      g.reset();
      return std::string_view(refusal.what()).find("forked child") != std::string_view::npos &&
             device::automatic() == device::cpu() && !why_gpu_is_passed_over().empty();
    }
  }));
  g->validate();
}

}  // namespace
}  // namespace vespid::test
