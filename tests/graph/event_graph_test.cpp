// The event graph, against a plain list of events.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <thread>

#include <vespid/algorithms/components.hpp>
#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/graph/events/detail/store.hpp>
#include <vespid/graph/events/event_graph.hpp>
#include <vespid/graph/ids/id_map.hpp>

#include "event_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using event_list = std::vector<event>;
using vertex_list = std::vector<vertex_id>;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array all_rules{on_duplicate::sum, on_duplicate::replace, on_duplicate::keep,
                               on_duplicate::least};

// Calls take(part) for consecutive parts of random lengths, some of them 0.
template <class Take>
void in_parts(const event_list& events, std::size_t longest, unsigned seed, Take take) {
  std::mt19937 random(seed);
  for (auto first = events.begin(); first != events.end() && !testing::Test::HasFailure();) {
    const auto count = std::min<std::ptrdiff_t>(
        random() % (random() % 5 == 0 ? 5 * longest : longest), events.end() - first);
    take(event_list(first, first + count));
    first += count;
  }
}

template <class Keep>
event_list events_where(event_list events, Keep keep) {
  std::erase_if(events, [&](const event& next) { return !keep(next); });
  return events;
}

void expect_changes(const changes& made, const event_model::edge_map& before,
                    const event_model::edge_map& after) {
  const change_table table = made.table();
  const auto sources = table.sources.to_host();
  const auto targets = table.targets.to_host();
  const auto kinds = table.kinds.to_host();
  const auto values_in = [](const edge_values& side) {
    std::vector<event_model::values> all(side.weights.size());
    if (all.empty()) return all;
    const auto weights = side.weights.to_host();
    const auto tags = side.columns[0].to_host<std::uint32_t>();
    const auto counts = side.columns[1].to_host<std::uint32_t>();
    const auto times = side.columns[2].to_host<std::int64_t>();
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = {weights[i], tags[i], counts[i], times[i]};
    return all;
  };
  const auto old_values = values_in(table.before);
  const auto new_values = values_in(table.after);
  event_model::edge_map edges = before;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const std::pair ends(sources[i], targets[i]);
    EXPECT_TRUE(kinds[i] == change_kind::inserted
                    ? std::isnan(old_values[i].weight) && !edges.contains(ends)
                    : old_values[i] == edges.at(ends));
    EXPECT_FALSE(old_values[i] == new_values[i]);
    kinds[i] == change_kind::erased ? void(edges.erase(ends)) : void(edges[ends] = new_values[i]);
  }
  EXPECT_TRUE(edges == after);
  EXPECT_EQ(kinds.size(), made.inserted() + made.erased() + made.changed());
}

TEST(event_graph, follows_a_list_through_ties_late_events_erasures_hubs_and_hot_pairs) {
  for (unsigned seed = 0; seed < (runs_slowly() ? 4 : 32) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const unsigned kind = runs_slowly() ? 11 * seed + 2 : seed;
    const std::optional<time_length> window =
        kind % 7 == 6 ? std::nullopt : std::optional<time_length>(4 + kind % 9);
    event_options options = tagged_events(kind / 4 % 2 == 0, window, all_rules[kind % 4]);
    options.graph.in_edges = kind % 3 == 0;
    event_graph g(options);
    event_model expected(options);
    const event_list events = random_events({.count = runs_slowly() ? 160U : 600U,
                                             .lateness = std::array{0U, 3U, 15U}[kind % 3],
                                             .erases = kind / 8 % 2 == 1 || kind % 5 == 2,
                                             .seed = seed});
    in_parts(events, 40, seed, [&](const event_list& part) {
      const auto before = expected.edges_of(expected.live());
      const event_id first = g.next_event();
      const appended made = append(g, part);
      EXPECT_EQ(made.first_event, first);
      EXPECT_EQ(made.too_old, expected.append(part));
      expected.expect_equal(g);
      expect_changes(made, before, expected.edges_of(expected.live()));
    });
  }
}

// The log moves several times, and lists grow past a tile and are cut back.
TEST(event_graph, follows_a_list_over_many_blocks_of_the_log) {
  for (const unsigned lateness : {0, 60}) {
    const event_options options = tagged_events(lateness > 0, runs_slowly() ? 110 : 250);
    event_graph g(options);
    event_model expected(options);
    const event_list events = random_events({.count = runs_slowly() ? 3500U : 20'000U,
                                             .vertices = 400,
                                             .lateness = lateness,
                                             .erases = lateness > 0});
    in_parts(events, runs_slowly() ? 900 : 600, 1, [&](const event_list& part) {
      append(g, part);
      expected.append(part);
      expected.expect_equal(g);
      EXPECT_EQ(g.earliest(),
                expected.live().empty() ? std::nullopt : std::optional(expected.live()[0].time));
    });
    g.compact();
    expected.expect_equal(g);
  }
}

TEST(event_graph, is_the_same_however_the_stream_is_cut_and_shuffled) {
  event_list events = random_events({.count = runs_slowly() ? 120U : 500U, .erases = true});
  for (std::int64_t time = 0; event& next : events) next.time = time++;
  for (const on_duplicate rule : all_rules) {
    const event_options options = tagged_events(rule < on_duplicate::sum, events.size() / 2, rule);
    event_model expected(options);
    expected.append(events);
    event_list shuffled = events;
    for (const std::size_t longest : {runs_slowly() ? 40 : 4, 2000}) {
      std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(longest));
      event_graph g(options);
      in_parts(shuffled, longest, 2, [&](const event_list& part) { append(g, part); });
      expected.expect_graph(g, expected.live());
    }
  }
}

double only_weight(const graph& g) {
  return std::get<device_array<double>>(g.to_coo().weights).to_host().at(0);
}

TEST(event_graph, an_expired_weight_leaves_no_trace_in_a_sum) {
  event_graph g(tagged_events(true, 7));
  append(g, {{0, 1, 0, 1e18}, {0, 1, 1, 0.01}});
  append(g, {{0, 1, 2, 0.02}});
  EXPECT_EQ(only_weight(g), 1e18);
  g.advance_to(8);
  EXPECT_EQ(only_weight(g), 0.01 + 0.02);
}

TEST(event_graph, many_small_batches_do_not_let_a_sum_drift) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  // Added one by one, each of these is lost beside the first.
  event_graph g(tagged_events(true));
  append(g, {{0, 1, 0, 1}});
  for (int i = 1; i <= 1500; ++i) append(g, {{0, 1, i, 1e-16}});
  EXPECT_NEAR(only_weight(g), 1 + 1500e-16, 1000e-16);
}

TEST(event_graph, counts_events_and_has_weights_only_if_they_do_or_are_summed) {
  const vertex_list ends{1, 1, 1};
  const std::vector<float> when{2, 1, 3};
  event_graph plain({.graph = {.device = test_device()}});
  plain.append({ends, ends}, when);
  EXPECT_EQ(plain.graph().weights(), weight_type::none);
  EXPECT_EQ(plain.graph().column<std::uint32_t>("count").to_host(), vertex_list{3});
  EXPECT_EQ(plain.now_event(), 2);
  EXPECT_EQ(plain.graph().num_vertices(), 1);
  event_graph summed({.duplicates = on_duplicate::sum, .graph = {.device = test_device()}});
  summed.append({ends, ends}, when);
  EXPECT_EQ(only_weight(summed), 3);
  EXPECT_EQ(summed.append({.sources = ends, .targets = ends, .drop_loops = true}, when).changed(),
            0);
  EXPECT_EQ(std::pair(summed.num_events(), summed.next_event()), std::pair(3UL, 6L));
}

TEST(event_graph, keeps_declared_vertices_and_forgets_erased_ones) {
  event_options options = tagged_events(true, 10);
  options.graph.num_vertices = 3;
  event_graph g(options);
  event_model expected(options);
  expected.declared = {0, 1, 2};
  vertex_id turn = 0;
  in_parts(random_events({.count = runs_slowly() ? 120U : 400U, .lateness = 4, .erases = true}), 50,
           3, [&](const event_list& part) {
             append(g, part);
             expected.append(part);
             if (++turn % 3 == 0) {
               g.erase_vertices(vertex_list{turn % 4});
               expected.erase_vertex(turn % 4);
             } else {
               g.declare_vertices(vertex_list{3 * turn});
               expected.declared.insert({3 * turn, g.add_vertices(1)});
             }
             expected.expect_equal(g);
           });
}

TEST(event_graph, answers_questions_about_ranges_vertices_pairs_and_columns) {
  for (const bool directed : {false, true}) {
    const event_options options = tagged_events(directed, 25);
    event_graph g(options);
    event_model expected(options);
    const event_list events = random_events({.count = 400, .lateness = 5, .erases = true});
    append(g, events);
    expected.append(events);
    const auto check = [&](const event_query& query, auto keep) {
      const event_list wanted = events_where(expected.live(), keep);
      EXPECT_TRUE(events_of(g.events(query)) == wanted);
      const graph range = g.between(query);
      range.validate();
      if (query.where.empty()) return expected.expect_graph(range, wanted);
      EXPECT_TRUE(edges_of(range) == expected.edges_of(wanted));
    };
    const auto joins = [&](const event& e, vertex_id u, vertex_id v) {
      return (e.source == u && e.target == v) || (!directed && e.source == v && e.target == u);
    };
    const auto erases = [](const event& e) { return e.kind == update_kind::erase; };
    check({}, [](const event&) { return true; });
    check({.from = 2, .to = 9.5}, [](const event& e) { return e.time >= 2 && e.time < 10; });
    check({.from = 4, .to = 4}, [](const event&) { return false; });
    check({.to = 7, .vertex = 9},
          [](const event& e) { return e.time < 7 && (e.source == 9 || e.target == 9); });
    check({.from = 0, .source = 0, .target = 1},
          [&](const event& e) { return e.time >= 0 && joins(e, 0, 1); });
    check({.source = 0, .target = 8}, [&](const event& e) { return joins(e, 0, 8); });
    check({.target = 8},
          [&](const event& e) { return joins(e, e.source, 8) || joins(e, e.target, 8); });
    check(
        {.where = {{.column = "tag", .numbers = {0, 2, 1.5}}, {.column = "weight", .least = 1.5}}},
        [&](const event& e) { return erases(e) || (e.tag != 1 && e.weight >= 2); });

    const event_list some{expected.live()[9], expected.live()[2]};
    EXPECT_TRUE(events_of(g.events_at(std::vector{some[0].number, some[1].number})) == some);
  }
}

TEST(event_graph, filters_by_categories_and_by_reals_as_they_are_stored) {
  event_graph g({.graph = {.columns = {{.name = "coin",
                                        .type = column_type::category,
                                        .categories = {"eur", "usd"}},
                                       {"fee", 4}},
                           .device = test_device()}});
  const vertex_list ends{0, 1, 2};
  g.append(
      {ends, ends, {}, {{"coin", vertex_list{2, 0, 1}}, {"fee", std::vector{0.1F, NAN, -3.F}}}},
      ends);
  const auto passing = [&](const column_filter& filter) {
    return g.events({.where = {filter}}).sources.to_host();
  };
  EXPECT_EQ(passing({"coin", {"eur", "chf"}}), vertex_list{2});
  EXPECT_EQ(passing({"coin", {"chf"}}), vertex_list{});
  EXPECT_EQ(passing({.column = "fee", .numbers = {0.1L}}), vertex_list{0});
  EXPECT_EQ(passing({.column = "fee", .most = 1}), (vertex_list{0, 2}));
  EXPECT_THAT([&] { passing({"fee", {"eur"}}); },
              ThrowsMessage<invalid_input>(HasSubstr("has texts")));
  EXPECT_THAT([&] { passing({.column = "count", .least = 1}); },
              ThrowsMessage<invalid_input>(HasSubstr("own columns")));
}

TEST(event_graph, a_snapshot_stays_as_it_was_while_a_thread_reads_it) {
  const event_options options = tagged_events(true, 60);
  std::optional<event_graph> g(options);
  event_model expected(options);
  std::vector<std::pair<event_graph, event_model>> kept;
  in_parts(random_events({.count = runs_slowly() ? 300U : 3000U, .lateness = 5, .erases = true}),
           300, 4, [&](const event_list& part) {
             std::jthread reader;
             if (!kept.empty() && !on_emulated_warps())
               reader = std::jthread([&] { kept.back().second.expect_equal(kept.back().first); });
             append(g.value(), part);
             expected.append(part);
             reader = {};
             kept.emplace_back(g.value().snapshot(), expected);
           });
  g.reset();
  for (auto& [snapshot, then] : kept) then.expect_equal(snapshot);
  EXPECT_THAT([&] { kept[0].first.advance_to(1e6); },
              ThrowsMessage<invalid_input>(HasSubstr("read-only")));
}

TEST(event_graph, bad_input_is_named_and_changes_nothing) {
  const event_options options = tagged_events(true, 10);
  event_graph g(options);
  event_model expected(options);
  const event_list events{{0, 1, 1}, {1, 2, 20, 1e308}};
  append(g, events);
  expected.append(events);
  const auto expect_refused = [&](auto call, const char* message) {
    EXPECT_THAT(call, ThrowsMessage<invalid_input>(HasSubstr(message)));
    expected.expect_equal(g);
    EXPECT_EQ(g.now(), 20);
  };
  expect_refused([&] { append(g, {{3, 4, 99}, {3, 4, no_date}}); },
                 "update 1 has a time that is missing");
  expect_refused([&] { append(g, {{3, no_vertex, 99}}); }, "update 0 names vertex 4294967295");
  expect_refused([&] { append(g, {{3, 4, 99, NAN}}); },
                 "update 0 has a weight that is not a number");
  expect_refused([&] { append(g, {{7, 8, 21}, {1, 2, 21, 1e308}}); }, "add up to more than");
  expect_refused([&] { g.append({vertex_list{1}, vertex_list{2}}, std::vector{21.5}); },
                 "not float64");
  expect_refused([&] { g.append({.duplicates = on_duplicate::keep}, {}); }, "one rule");
  expect_refused([&] { g.advance_to(NAN); }, "must be finite");
  expect_refused([&] { return g.between({.from = 9, .to = 15}); }, "events before 10 have expired");
  expect_refused([&] { return g.events({.to = 5}); }, "events before 10 have expired");
  expect_refused([&] { return g.events({.from = 15, .to = 12}); }, "reversed");
  expect_refused([&] { return g.events_at(std::vector<event_id>{0}); }, "no live event numbered 0");
  EXPECT_THROW(event_graph({.graph = {.columns = {{"count"}}, .device = test_device()}}),
               invalid_input);
}

TEST(event_graph, a_failed_allocation_at_any_point_changes_nothing) {
  const event_options options = tagged_events(true, 3);
  event_graph g(options);
  event_model expected(options);
  const auto retry = [&](auto change) {
    for (int successes = 0; !HasFailure(); successes += runs_slowly() ? 13 : 1) {
      detail::fail_allocations_after(successes);
      try {
        change();
        break;
      } catch (const out_of_memory&) {
        detail::fail_allocations_after(-1);
        expected.expect_equal(g);
      }
    }
    detail::fail_allocations_after(-1);
  };
  in_parts(random_events({.count = runs_slowly() ? 40U : 90U, .lateness = 2, .erases = true}), 50,
           5, [&](const event_list& part) {
             retry([&] { append(g, part); });
             expected.append(part);
           });
  retry([&] { g.erase_vertices(vertex_list{1}); });
  expected.erase_vertex(1);
  expected.expect_equal(g);
}

TEST(event_graph, keeps_its_events_within_the_memory_limit) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  event_options options = tagged_events(true);
  options.graph.max_memory = test_device().kind() == device_kind::cuda ? 64 << 20 : 20 << 20;
  event_graph g(options);
  const auto fill = [&] {
    for (std::int64_t time = 0;; ++time) append(g, event_list(20'000, {0, 1, time}));
  };
  EXPECT_THROW(fill(), out_of_memory);
  EXPECT_GT(g.num_events(), 0);
  EXPECT_LE(g.memory().held, options.graph.max_memory);
  g.validate();
}

// A list that is rewritten moves to another block, or has another first entry.
TEST(event_graph, rewrites_a_hubs_list_only_once_it_has_turned_over) {
  event_graph g(tagged_events(true, 99));
  const int rounds = runs_slowly() ? 30 : 200;
  std::int64_t time = 0;
  const auto add = [&](int count) {
    event_list part;
    for (vertex_id i = 0; i < 10U * count; ++i)
      part.push_back({i % 2 == 0 ? 0 : 100 + i + (static_cast<vertex_id>(time) % 500 * 10),
                      1 + i % 7, time + i / 10});
    append(g, part);
    time += count;
  };
  add(100);
  std::set<std::pair<std::uint32_t, std::uint32_t>> layouts;
  for (int round = 0; round < rounds; ++round) {
    add(1);
    const detail::events::index_view index = detail::events::access::of(g).view().indexes[0];
    const auto row = detail::copy_to_host<detail::row_record>({index.records, 1})[0];
    layouts.emplace(row.block,
                    detail::copy_to_host<std::uint32_t>({index.entries + row.first_slot(), 1})[0]);
  }
  EXPECT_LE(layouts.size(), 3 + rounds / 15);
}

TEST(event_graph, stays_level_under_ever_new_names) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  event_graph g({.window = 999, .graph = {.directed = true, .device = test_device()}});
  id_map names(id_kind::number, test_device());
  std::vector<std::int64_t> fresh(1001);
  std::size_t early_bytes = 0;
  for (int round = 0; round < 60; ++round) {
    if (const vertex_list free = g.reusable_positions(names.bound() - names.size()).to_host();
        !free.empty()) {
      vertex_list kept = names.taken_positions().to_host();
      std::erase_if(kept, [&](vertex_id v) { return std::ranges::binary_search(free, v); });
      names = id_map::placed(names.kind(), names.device(), names.ids_at(kept), kept, names.bound(),
                             free);
    }
    std::iota(fresh.begin(), fresh.end(), 1000 * round);
    const auto payers = std::span<const std::int64_t>(fresh).first(1000);
    const id_proposal ends =
        names.propose(id_column::numbers(payers), id_column::numbers(std::span(fresh).last(1000)));
    g.append({ends.sources(), ends.targets()}, payers);
    names.commit(ends);
    const event_table events = g.events();
    ASSERT_EQ(names.ids_at(events.sources).values.to_host(), events.times.to_host<std::int64_t>());
    if (round < 20) early_bytes = std::max(early_bytes, g.memory().held);
  }
  EXPECT_EQ(g.graph().num_vertices(), 1001);
  EXPECT_LT(g.graph().id_bound(), 7000);
  EXPECT_LE(g.memory().held, early_bytes * 5 / 4);
}

TEST(event_graph, has_the_known_answers_of_pay14) {
  if (runs_very_slowly()) GTEST_SKIP() << "too slow";
  const auto answers = [](std::optional<time_length> window) {
    event_graph g(tagged_events(true, window));
    event_list part;
    for (std::uint64_t i = 0; i < 100'000; ++i) {
      const auto paid = detail::workloads::pay(1, i, 14);
      part.push_back({paid.src, paid.dst, paid.seconds, static_cast<double>(paid.cents)});
      if (part.size() == 12'500) append(g, std::exchange(part, {}));
    }
    const auto cents = std::get<device_array<double>>(g.graph().to_coo().weights).to_host();
    return std::vector<std::uint64_t>{
        g.num_events(),
        g.graph().num_edges(),
        g.graph().num_vertices(),
        static_cast<std::uint64_t>(std::reduce(cents.begin(), cents.end())),
        connected_components(g).count,
        std::ranges::max(g.graph().column<std::uint32_t>("count").to_host())};
  };
  EXPECT_THAT(answers({}), testing::ElementsAre(100'000, 62'044, 16'224, 4'996'088'968, 4, 718));
  EXPECT_THAT(answers(7200), testing::ElementsAre(27'803, 21'460, 13'345, 1'386'987'593, 286, 193));
}

}  // namespace
}  // namespace vespid::test
