// The sliding window, against the graph's model with a scan for old edges after each batch.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include <vespid/graph/sliding_window.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using times = std::vector<double>;
using whole_times = std::vector<std::int64_t>;
using testing::HasSubstr;
using testing::ThrowsMessage;

class window_model {
 public:
  window_model(double length, const graph_options& options)
      : length_(length), directed_(options.directed.value_or(false)), edges_(options) {}

  graph_model::difference apply(updates batch, const times& when) {
    std::map<graph_model::edge, double> latest;
    for (const auto& [edge, values] : edges_.edges()) {
      latest[edge] = std::bit_cast<double>(values.time);
    }
    for (std::size_t i = 0; i < when.size(); ++i) {
      now_ = std::max(now_, when[i]);
      const bool is_dropped = batch.drop_loops && batch.sources[i] == batch.targets[i];
      if (batch.kinds[i] == update_kind::erase || is_dropped) continue;
      double& time = latest.try_emplace(edge_at(batch, i), when[i]).first->second;
      time = std::max(time, when[i]);
    }
    for (std::size_t i = 0; i < when.size(); ++i) {
      const auto known = latest.find(edge_at(batch, i));
      batch.times.push_back(
          std::bit_cast<std::uint64_t>(known == latest.end() ? 0 : known->second));
    }
    for (const auto& [edge, time] : latest) {
      if (time >= now_ - length_) continue;
      batch.sources.push_back(edge.first);
      batch.targets.push_back(edge.second);
      batch.kinds.push_back(update_kind::erase);
    }
    return edges_.apply(batch);
  }

  [[nodiscard]] graph_model& edges() { return edges_; }

 private:
  [[nodiscard]] graph_model::edge edge_at(const updates& batch, std::size_t i) const {
    const auto [u, v] = std::pair(batch.sources[i], batch.targets[i]);
    return directed_ || u <= v ? std::pair(u, v) : std::pair(v, u);
  }

  double length_;
  bool directed_;
  double now_ = std::numeric_limits<double>::lowest();
  graph_model edges_;
};

struct timed_updates {
  updates batch;
  times when;
};

// Times lie up to `lateness` before `clock`, and many are equal.
timed_updates draw(std::mt19937& random, int clock, unsigned lateness) {
  timed_updates made;
  made.batch.duplicates = random() % 2 == 0 ? on_duplicate::sum : on_duplicate::replace;
  made.batch.drop_loops = random() % 2 == 0;
  for (std::size_t left = random() % (random() % 4 == 0 ? 400 : 30); left > 0; --left) {
    made.batch.sources.push_back(random() % 30);
    made.batch.targets.push_back(random() % 30);
    made.batch.kinds.push_back(random() % 8 == 0 ? update_kind::erase : update_kind::insert);
    made.batch.weights.push_back(static_cast<double>(random() % 3));
    made.batch.tags.push_back(random() % 2);
    made.when.push_back(clock - static_cast<double>(random() % (2 * lateness + 1)) / 2);
  }
  return made;
}

graph_options with_columns(bool directed) {
  return {.directed = directed,
          .in_edges = directed,
          .weights = weight_type::float32,
          .columns = {{"tag", 4}, {"time", 8}},
          .device = test_device()};
}

TEST(sliding_window, follows_the_model_through_late_repeated_and_erased_edges) {
  for (const unsigned lateness : {0, 3, 15}) {
    const graph_options options = with_columns(lateness == 3);
    sliding_window window(10, options);
    window_model expected(10, options);
    std::mt19937 random(lateness);
    int clock = -40;
    for (int round = 0; round < (runs_slowly() ? 20 : 120) && !HasFailure(); ++round) {
      SCOPED_TRACE(round);
      clock += round % 50 == 49 ? 30 : static_cast<int>(random() % 3);
      const auto [batch, when] = draw(random, clock, lateness);
      expect_equal(window.apply(batch.batch(), when), expected.apply(batch, when));
      if (round % 17 == 16) {
        expect_equal(window.erase_vertices(ids{3}), expected.edges().erase_vertices({3}));
      }
      expected.edges().expect_equal(window.graph());
    }
  }
}

TEST(sliding_window, keeps_an_edge_for_its_length_from_its_latest_time) {
  sliding_window window(10, {.device = test_device()});
  EXPECT_EQ(window.now(), std::nullopt);
  const device_array<double> on_device(test_device(), times{5, 0, 1});
  EXPECT_EQ(window.apply({ids{0, 1, 1}, ids{1, 2, 0}}, on_device).inserted(), 2U);
  EXPECT_EQ(window.graph().column<double>("time").to_host(), (times{5, 5, 0, 0}));
  EXPECT_EQ(window.advance_to(10).erased(), 0U);
  EXPECT_EQ(window.advance_to(10.5).erased_edges().targets.to_host(), ids{2});
  EXPECT_EQ(window.advance_to(3).erased(), 0U);
  EXPECT_EQ(window.now(), 10.5);

  const changes made = window.apply({ids{0, 7}, ids{1, 8}}, times{12, 11}, 22);
  EXPECT_EQ(made.changed(), 1U);
  EXPECT_EQ(made.inserted() + made.erased(), 0U);
  EXPECT_EQ(window.graph().num_vertices(), 9U);
}

graph_options with_times(column_type type, std::optional<time_unit> unit = {}) {
  return {.directed = true, .columns = {{"time", 8, type, unit}}, .device = test_device()};
}

TEST(sliding_window, tells_nanoseconds_apart) {
  constexpr std::int64_t start = 1'700'000'000'000'000'001;
  sliding_window numbers(100, with_times(column_type::untyped));
  sliding_window dates(std::chrono::nanoseconds(100), with_times(column_type::date));
  for (sliding_window* window : {&numbers, &dates}) {
    window->apply({ids{0, 1, 0}, ids{1, 2, 1}}, whole_times{start + 1, start, start - 1});
    EXPECT_EQ(window->graph().column<std::int64_t>("time").to_host(),
              (whole_times{start + 1, start}));
    EXPECT_EQ(window->exact_now(), start + 1);
    EXPECT_EQ(window->advance_to(start + 100).erased(), 0U);
    EXPECT_EQ(window->advance_to(start + 101).erased_edges().sources.to_host(), ids{1});
    EXPECT_THROW(window->apply({ids{0}, ids{1}}, times{1}), invalid_input);
    EXPECT_THROW(window->apply({ids{0}, ids{1}}, whole_times{no_date}), invalid_input);
    EXPECT_EQ(window->advance_to(start + 102).erased(), 1U);
  }
}

TEST(sliding_window, measures_its_length_in_the_unit_of_its_times) {
  const auto week = std::chrono::days(7);
  const whole_times when{1'700'000'000'000, 1'700'086'400'000};
  sliding_window unstated(week, {.device = test_device()});
  EXPECT_THAT([&] { unstated.apply({ids{0, 1}, ids{1, 2}}, when); },
              ThrowsMessage<invalid_input>(HasSubstr("taken for seconds")));
  EXPECT_THROW(unstated.advance_to(2e11), invalid_input);
  unstated.apply({ids{0, 1}, ids{1, 2}}, times{0, 604'800});
  EXPECT_EQ(unstated.graph().num_edges(), 2U);
  EXPECT_EQ(unstated.advance_to(604'801).erased(), 1U);

  sliding_window stated(week, with_times(column_type::untyped, time_unit::ms));
  EXPECT_EQ(stated.apply({ids{0, 1}, ids{1, 2}}, when).inserted(), 2U);
  EXPECT_EQ(stated.length(), 604'800'000);
  sliding_window dates(86'400, with_times(column_type::date, time_unit::ms));
  EXPECT_EQ(dates.apply({ids{0, 1}, ids{1, 2}}, when).inserted(), 2U);
  EXPECT_EQ(dates.advance_to(when[1] + 1).erased(), 1U);
}

TEST(sliding_window, turns_whole_times_into_reals_unless_they_were_asked_for) {
  sliding_window window(2.5, {.device = test_device()});
  window.apply({ids{0, 1, 2}, ids{1, 2, 3}}, whole_times{-3, -2, 0});
  EXPECT_EQ(window.graph().num_edges(), 2U);
  EXPECT_EQ(window.advance_to(0.5).erased(), 0U);
  const changes made = window.apply({ids{4}, ids{4}}, times{0.75});
  EXPECT_EQ(made.erased_edges().sources.to_host(), ids{1});
  EXPECT_EQ(made.changed(), 0U);
  EXPECT_EQ(window.graph().column<double>("time").to_host(), (times{0, 0, 0.75}));
  EXPECT_THROW(window.apply({ids{0}, ids{1}}, whole_times{1}), invalid_input);

  sliding_window whole(2.5, with_times(column_type::int64));
  EXPECT_THAT([&] { whole.apply({ids{0}, ids{1}}, times{1}); },
              ThrowsMessage<invalid_input>(HasSubstr("int64, not float64")));
}

TEST(sliding_window, resumes_from_a_graph_with_times) {
  const auto timed = [](const times& when) {
    return graph({ids{0, 1, 2}, ids{1, 2, 3}, {}, {{"time", when}}},
                 {.columns = {{"time", 8}}, .device = test_device()});
  };
  sliding_window window = sliding_window::resume(timed({9, 1, 20}), 12);
  EXPECT_EQ(window.now(), 20);
  EXPECT_EQ(window.advance_to(20).erased_edges().sources.to_host(), ids{1});
  EXPECT_EQ(window.advance_to(22).erased_edges().sources.to_host(), ids{0});

  graph bad = timed({1, std::numeric_limits<double>::infinity(), 2});
  EXPECT_THAT([&] { sliding_window::resume(std::move(bad), 1); },
              ThrowsMessage<invalid_input>(HasSubstr("a time that is not finite")));
  EXPECT_EQ(bad.num_edges(), 3U);
  EXPECT_THROW(sliding_window::resume(window.graph().snapshot(), 1), invalid_input);
  EXPECT_THROW(sliding_window::resume(graph({.device = test_device()}), 1), invalid_input);
}

// Long enough for the queue to have several runs, each of which is partly due at every step.
TEST(sliding_window, lets_shuffled_edges_go_in_order_of_time) {
  if (on_emulated_warps()) GTEST_SKIP() << "too slow";
  constexpr vertex_id count = 12'000;
  ids ends(count);
  std::iota(ends.begin(), ends.end(), 0);
  std::shuffle(ends.begin(), ends.end(), std::mt19937(1));
  const times when(ends.begin(), ends.end());
  sliding_window fed(count, {.device = test_device()});
  for (std::size_t first = 0; first < count; first += 500) {
    const auto part = std::span(ends).subspan(first, 500);
    fed.apply({part, part}, std::span(when).subspan(first, 500));
  }
  sliding_window resumed =
      sliding_window::resume(graph({ends, ends, {}, {{"time", when}}},
                                   {.columns = {{"time", 8}}, .device = test_device()}),
                             count);
  for (sliding_window* window : {&fed, &resumed}) {
    ids gone(1500);
    for (vertex_id first = 0; first < count; first += gone.size()) {
      std::iota(gone.begin(), gone.end(), first);
      EXPECT_EQ(window->advance_to(count + gone.back() + 1).erased_edges().sources.to_host(), gone);
    }
    EXPECT_EQ(window->memory().scratch, window->graph().memory().scratch);
  }
}

TEST(sliding_window, a_bad_batch_is_named_and_changes_nothing) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THROW(sliding_window(0, {.device = test_device()}), invalid_input);
  EXPECT_THROW(sliding_window(1, {.columns = {{"time", 4}}, .device = test_device()}),
               invalid_input);
  sliding_window window(10, {.device = test_device()});
  window.apply({ids{0}, ids{1}}, times{1});
  const auto expect_refused = [&](const edge_batch& batch, const times& when, const char* message) {
    EXPECT_THAT([&] { window.apply(batch, when); },
                ThrowsMessage<invalid_input>(HasSubstr(message)));
    EXPECT_EQ(window.now(), 1);
    EXPECT_EQ(window.graph().column<double>("time").to_host(), (times{1, 1}));
  };
  const ids two = {1, 0};
  expect_refused({two, two}, {50}, "2 sources but 1 times");
  expect_refused({two, two}, {50, nan}, "update 1 has a time that is not finite");
  expect_refused({two, ids{0, no_vertex}}, {50, 50}, "update 1 names vertex 4294967295");
  expect_refused({two, two, {}, {}, {}, on_duplicate::keep}, {50, 50}, "replace or sum");
  expect_refused({two, two, {}, {{"time", times{1, 2}}}}, {50, 50}, "fills column 'time' itself");
  EXPECT_THROW(window.advance_to(nan), invalid_input);
  EXPECT_EQ(window.advance_to(12).erased(), 1U);
}

TEST(sliding_window, a_failed_allocation_changes_nothing) {
  sliding_window window(2, with_columns(false));
  window_model expected(2, with_columns(false));
  std::mt19937 random(5);
  for (int clock = 0; clock < (runs_slowly() ? 2 : 5); ++clock) {
    const auto [batch, when] = draw(random, clock, 2);
    for (int successes = 0;; ++successes) {
      detail::fail_allocations_after(successes);
      try {
        window.apply(batch.batch(), when);
        break;
      } catch (const out_of_memory&) {
        detail::fail_allocations_after(-1);
        ASSERT_NO_FATAL_FAILURE(expected.edges().expect_equal(window.graph()));
      }
    }
    detail::fail_allocations_after(-1);
    expected.apply(batch, when);
    expected.edges().expect_equal(window.graph());
  }
}

// While a window fills, all lists pass through the small sizes and leave free pages there.
TEST(sliding_window, holds_little_more_than_a_new_graph_after_its_edges_have_turned_over) {
  if (runs_slowly()) GTEST_SKIP() << "a GPU maps memory in steps that only a large graph fills";
  const vertex_id scale = test_device().kind() == device_kind::cuda ? 64 : 1;
  const graph_options options{
      .columns = {{"time", 8}}, .num_vertices = 4096 * scale, .device = test_device()};
  sliding_window window(48, options);
  std::mt19937 random(2);
  ids ends(std::size_t{2048} * scale);
  std::vector<std::size_t> held;
  for (int clock = 0; clock < 85; ++clock) {
    std::ranges::generate(ends, [&] { return random() % options.num_vertices; });
    const std::size_t half = ends.size() / 2;
    window.apply({std::span(ends).first(half), std::span(ends).last(half)}, times(half, clock));
    held.push_back(window.memory().held);
  }
  window.graph().validate();
  const coo_arrays arcs = window.graph().to_coo();
  const std::size_t anew = graph({arcs.sources, arcs.targets}, options).memory().held;
  EXPECT_LT(held.back(), std::ranges::max(held));
  EXPECT_LT(held.back(), anew * 3 / 2);
}

TEST(sliding_window, repeats_of_the_same_edges_take_no_more_memory) {
  sliding_window window(1e9, {.device = test_device()});
  ids ends(100);
  std::iota(ends.begin(), ends.end(), 0);
  std::size_t early = 0;
  for (int round = 0; round < (runs_slowly() ? 30 : 100); ++round) {
    window.apply({ends, ends}, times(ends.size(), round));
    if (round < 15) early = std::max(early, window.memory().scratch);
    EXPECT_LE(window.memory().scratch, early);
  }
  EXPECT_EQ(window.advance_to(2e9).erased(), ends.size());
}

}  // namespace
}  // namespace vespid::test
