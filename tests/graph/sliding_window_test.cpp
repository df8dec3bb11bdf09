// The sliding window, where it differs from the event graph that it stands on.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include <vespid/graph/sliding_window.hpp>
#include <vespid/parallel/error.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using times = std::vector<double>;
using whole_times = std::vector<std::int64_t>;
using testing::HasSubstr;
using testing::ThrowsMessage;

double weight_after(const changes& made) { return made.table().after.weights.to_host().at(0); }

TEST(sliding_window, a_sum_does_not_depend_on_the_batches) {
  const times hundred{100};
  const times one{1};
  for (const bool advances : {false, true}) {
    sliding_window window(7, {.device = test_device()});
    window.apply({ids{0}, ids{1}, hundred, {}, {}, on_duplicate::sum}, times{0});
    if (advances) window.advance_to(50);
    EXPECT_EQ(weight_after(window.apply({ids{0}, ids{1}, one}, times{50})), 1);
    EXPECT_EQ(weight_after(window.apply({ids{0}, ids{1}, hundred}, times{51})), 101);
  }
}

TEST(sliding_window, a_late_event_does_not_win) {
  sliding_window window(100, {.device = test_device()});
  window.apply({ids{0}, ids{1}, std::vector{9.F}}, times{50});
  for (const update_kind kind : {update_kind::insert, update_kind::erase}) {
    const changes made =
        window.apply({ids{0}, ids{1}, std::vector{1.F}, {}, std::vector{kind}}, times{20});
    EXPECT_EQ(made.changed() + made.erased(), 0);
  }
  EXPECT_EQ(std::get<device_array<float>>(window.graph().to_coo().weights).to_host().at(0), 9);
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
  EXPECT_EQ(window.graph().num_vertices(), 2U);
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
    EXPECT_EQ(window->events().now(), start + 1);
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
  EXPECT_EQ(window.apply({ids{0}, ids{1}}, whole_times{1}).inserted(), 1U);
  EXPECT_THROW(window.apply({ids{0}, ids{1}}, whole_times{(1L << 53) + 1}), invalid_input);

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

// Long enough for the log to have several blocks, each of which is partly due at every step.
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
    EXPECT_EQ(window->graph().num_vertices(), 0);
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
  expect_refused({two, two, {}, {}, {}, on_duplicate::keep}, {50, 50}, "one rule");
  expect_refused({two, two, {}, {{"time", times{1, 2}}}}, {50, 50}, "fills column 'time' itself");
  EXPECT_THROW(window.advance_to(nan), invalid_input);
  EXPECT_EQ(window.advance_to(12).erased(), 1U);
}

// While a window fills, all lists pass through the small sizes and leave free pages there.
TEST(sliding_window, holds_little_more_than_a_new_graph_after_its_edges_have_turned_over) {
  if (runs_very_slowly())
    GTEST_SKIP() << "a GPU maps memory in steps that only a large graph fills";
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
    held.push_back(window.graph().memory().held);
  }
  window.graph().validate();
  const coo_arrays arcs = window.graph().to_coo();
  const std::size_t anew = graph({arcs.sources, arcs.targets}, options).memory().held;
  EXPECT_LT(held.back(), std::ranges::max(held));
  EXPECT_LT(held.back(), anew * 3 / 2);
}

}  // namespace
}  // namespace vespid::test
