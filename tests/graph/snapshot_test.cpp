// Snapshots: what they keep, what they cost, and readers in threads beside a writer.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <random>
#include <thread>
#include <vector>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct kept_state {
  graph snapshot;
  graph_model expected;

  void check() const { expected.expect_equal(snapshot); }
};

// A graph and its model, which take the same random changes.
struct changing_graph {
  explicit changing_graph(const graph_options& options) : g(options), expected(options) {}

  std::uint32_t below(std::size_t bound) { return random() % bound; }

  // Few ids make most updates meet an edge, so that lists grow, shrink and change weights alone.
  updates draw(std::size_t count, vertex_id bound) {
    const unsigned percent_erased = 50 * below(3);
    updates made;
    for (std::size_t i = 0; i < count; ++i) {
      made.sources.push_back(below(3) == 0 ? 1 : below(bound));
      made.targets.push_back(below(bound));
      made.kinds.push_back(below(100) < percent_erased ? update_kind::erase : update_kind::insert);
      made.weights.push_back(below(4));
      if (!g.columns().empty()) made.times.push_back(below(4));
    }
    return made;
  }

  void apply(const updates& batch) { expect_equal(g.apply(batch.batch()), expected.apply(batch)); }

  void change(int round) {
    apply(draw(1 + below(below(4) == 0 ? 600 : 30), 12 + 2 * round));
    if (round % 6 == 4 && g.id_bound() > 0) {
      const ids gone = {below(g.id_bound())};
      expect_equal(g.erase_vertices(gone), expected.erase_vertices(gone));
    }
    if (round % 9 == 8) g.compact();
    if (round % 10 == 7) {
      EXPECT_THROW(g.insert_edges(ids{1, 0}, ids{0, no_vertex}), invalid_input);
    }
  }

  [[nodiscard]] kept_state keep() const { return {g.snapshot(), expected}; }

  graph g;
  graph_model expected;
  std::mt19937 random{11};
};

graph_options with_everything() {
  return {.directed = true,
          .in_edges = true,
          .weights = weight_type::float64,
          .columns = {{"tag", 4}, {"time", 8}},
          .device = test_device()};
}

graph_options undirected() { return {.weights = weight_type::float32, .device = test_device()}; }

// Each of `count` vertices has arcs to the first `degree`.
graph full_lists(vertex_id count, vertex_id degree, std::optional<std::size_t> max_memory = {}) {
  edge_list edges{.directed = true};
  for (vertex_id i = 0; i < count * degree; ++i) {
    edges.sources.push_back(i / degree);
    edges.targets.push_back(i % degree);
  }
  return graph(edges, {.max_memory = max_memory, .device = test_device()});
}

changes erase_from_every_list(graph& g, vertex_id target) {
  ids sources(g.id_bound());
  for (vertex_id v = 0; v < g.id_bound(); ++v) sources[v] = v;
  return g.erase_edges(sources, ids(sources.size(), target));
}

TEST(snapshot, stays_as_it_was_whatever_is_changed_or_released) {
  for (const graph_options& options : {undirected(), with_everything()}) {
    changing_graph live(options);
    std::vector<kept_state> kept;
    for (int round = 0; round < (runs_slowly() ? 14 : 40) && !HasFailure(); ++round) {
      SCOPED_TRACE(round);
      for (unsigned count = live.below(3); count > 0; --count) kept.push_back(live.keep());
      live.change(round);
      while (kept.size() > live.below(6)) kept.erase(kept.begin() + live.below(kept.size()));
      live.expected.expect_equal(live.g);
      for (const kept_state& state : kept) state.check();
    }
  }
}

TEST(snapshot, outlives_its_graph_and_the_snapshot_that_it_was_taken_from) {
  std::optional<changing_graph> live(with_everything());
  live->change(3);
  std::optional<kept_state> first = live->keep();
  live->change(4);
  const kept_state second = live->keep();
  const kept_state copy{first->snapshot.snapshot(), first->expected};
  first.reset();
  live->change(5);
  live.reset();
  copy.check();
  second.check();
}

TEST(snapshot, refuses_every_change) {
  const graph g = full_lists(3, 2);
  graph past = g.snapshot();
  EXPECT_TRUE(past.is_snapshot());
  EXPECT_FALSE(g.is_snapshot());
  const auto refused = ThrowsMessage<invalid_input>(HasSubstr("a snapshot is read-only"));
  EXPECT_THAT([&] { past.insert_edges(ids{0}, ids{2}); }, refused);
  EXPECT_THAT([&] { past.erase_edges(ids{}, ids{}); }, refused);
  EXPECT_THAT([&] { past.add_vertices(1); }, refused);
  EXPECT_THAT([&] { past.erase_vertices(ids{0}); }, refused);
  EXPECT_THAT([&] { past.compact(); }, refused);
  EXPECT_EQ(past.num_edges(), 6U);
}

TEST(snapshot, from_before_the_first_weights_has_none) {
  graph g = full_lists(2, 1);
  std::optional<graph> past = g.snapshot();
  erase_from_every_list(g, 0);
  g.insert_edges(ids{0}, ids{1}, std::vector{2.5});
  g.validate();
  EXPECT_EQ(past->weights(), weight_type::none);
  EXPECT_EQ(past->to_coo().targets.to_host(), (ids{0, 0}));
  const std::size_t held = g.memory().held;
  past.reset();
  EXPECT_LT(g.memory().held, held);
}

TEST(snapshot, survives_a_failure_at_any_allocation) {
  changing_graph live(with_everything());
  live.change(3);
  const kept_state before = live.keep();
  const updates batch = live.draw(300, 20);
  for (int successes = 0;; ++successes) {
    detail::fail_allocations_after(successes);
    try {
      const graph passing = live.g.snapshot();
      live.g.apply(batch.batch());
      break;
    } catch (const out_of_memory&) {
      detail::fail_allocations_after(-1);
      ASSERT_NO_FATAL_FAILURE(live.expected.expect_equal(live.g));
    }
  }
  detail::fail_allocations_after(-1);
  live.expected.apply(batch);
  live.expected.expect_equal(live.g);
  before.check();
}

TEST(snapshot, costs_its_records_and_one_copy_of_each_list_that_changes) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  constexpr vertex_id lists = 1000;
  graph g = full_lists(lists, 256);
  const std::size_t alone = g.memory().held;
  std::optional<graph> past = g.snapshot();
  EXPECT_EQ(past->memory().held, 8 * lists);
  EXPECT_EQ(g.memory().held, alone + 8 * lists);

  erase_from_every_list(g, 255);
  const std::size_t with_copies = g.memory().held;
  for (vertex_id target = 254; target > 250; --target) erase_from_every_list(g, target);
  EXPECT_EQ(g.memory().held, with_copies);

  // Each new snapshot's copies fit where the last one's were.
  for (vertex_id target = 250; target > 245; --target) {
    past.reset();
    EXPECT_EQ(g.memory().held, with_copies - 8 * lists);
    past = g.snapshot();
    erase_from_every_list(g, target);
  }
  g.validate();
}

TEST(snapshot, counts_against_the_memory_limit_until_it_is_released) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  constexpr std::size_t limit = std::size_t{9} << 20;
  graph g = full_lists(1000, 256, limit);
  std::vector<graph> kept;
  vertex_id degree = 256;
  const auto keep_every_state = [&] {
    for (; degree > 240; --degree) {
      kept.push_back(g.snapshot());
      erase_from_every_list(g, degree - 1);
    }
  };
  EXPECT_THROW(keep_every_state(), out_of_memory);
  EXPECT_LE(g.memory().held, limit);
  g.validate();
  kept.front().validate();
  EXPECT_EQ(kept.front().num_arcs(), 256'000U);
  kept.clear();
  EXPECT_EQ(erase_from_every_list(g, degree - 1).erased(), 1000U);
}

// Hands states from the writer to the readers, of which at most a few wait.
class state_channel {
 public:
  void send(std::optional<kept_state> state) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return waiting_.size() < 2; });
    waiting_.push_back(std::move(state));
    changed_.notify_all();
  }

  std::optional<kept_state> receive() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty(); });
    std::optional<kept_state> state = std::move(waiting_.front());
    waiting_.pop_front();
    changed_.notify_all();
    return state;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::optional<kept_state>> waiting_;
};

// Runs algorithms on the snapshot, and on a graph built from the model.
void expect_same_answers(const kept_state& state) {
  edge_list edges{.directed = state.snapshot.directed()};
  for (const auto& [edge, values] : state.expected.edges()) {
    edges.sources.push_back(edge.first);
    edges.targets.push_back(edge.second);
  }
  if (edges.sources.empty()) return;
  const graph rebuilt(edges, {.num_vertices = state.expected.id_bound(), .device = test_device()});
  const vertex_id source = edges.sources.front();
  EXPECT_EQ(bfs(state.snapshot, source).depth.to_host(), bfs(rebuilt, source).depth.to_host());
  const vertex_id erased = rebuilt.num_vertices() - state.snapshot.num_vertices();
  EXPECT_EQ(connected_components(state.snapshot).count + erased,
            connected_components(rebuilt).count);
}

TEST(snapshot, is_read_and_released_in_other_threads_while_batches_go_on) {
  for (const graph_options& options : {undirected(), with_everything()}) {
    state_channel channel;
    std::vector<std::jthread> readers(3);
    for (std::jthread& reader : readers) {
      reader = std::jthread([&] {
        while (const std::optional<kept_state> state = channel.receive()) {
          expect_same_answers(*state);
          state->check();
        }
      });
    }
    changing_graph live(options);
    for (int round = 0; round < (runs_slowly() ? 10 : 60); ++round) {
      live.change(round);
      if (round % 2 == 0) channel.send(live.keep());
      if (round % 5 == 0) live.expected.expect_equal(live.g);
    }
    for (std::size_t i = 0; i < readers.size(); ++i) channel.send(std::nullopt);
  }
}

TEST(snapshot, may_be_taken_by_several_readers_at_once) {
  const graph g = full_lists(40, 5);
  const std::size_t held = g.memory().held;
  std::vector<std::jthread> readers(3);
  for (std::jthread& reader : readers) {
    reader = std::jthread([&] {
      for (int round = 0; round < 10; ++round) {
        EXPECT_EQ(g.snapshot().degrees().to_host(), ids(40, 5));
        EXPECT_GE(g.memory().held, held);
      }
    });
  }
  readers.clear();
  g.validate();
  EXPECT_EQ(g.memory().held, held);
}

}  // namespace
}  // namespace vespid::test
