// Features, cycles and motifs, against their definitions applied to a plain list of events.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include <vespid/algorithms/temporal/features.hpp>
#include <vespid/algorithms/temporal/motifs.hpp>

#include "event_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using event_stream = std::vector<event>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct feature_case {
  event_stream events;
  bool directed = true;
  std::optional<std::int64_t> window;
  std::vector<std::int64_t> lengths = {2, 6};  ///< Ascending.
  std::uint32_t max_cycle = 5;

  [[nodiscard]] event_graph new_graph() const {
    return event_graph(
        tagged_events(directed, window ? std::optional<time_length>(*window) : std::nullopt));
  }
  [[nodiscard]] feature_options options() const {
    return {.windows = {lengths.begin(), lengths.end()}, .max_cycle = max_cycle};
  }

  /// The events that count for event `number`, in order of time. An undirected one is two arcs.
  [[nodiscard]] event_stream earlier(std::size_t number, std::int64_t length) const {
    std::int64_t from = events[number].time - length;
    for (std::size_t i = 0; window && i < number; ++i)
      from = std::max(from, events[i].time - *window);
    event_stream arcs;
    for (std::size_t i = 0; i < number; ++i) {
      event arc = events[i];
      if (arc.kind == update_kind::erase || arc.time < from || arc.time > events[number].time)
        continue;
      arc.number = static_cast<event_id>(i);
      arcs.push_back(arc);
      std::swap(arc.source, arc.target);
      if (!directed && arc.source != arc.target) arcs.push_back(arc);
    }
    std::ranges::stable_sort(arcs, {}, &event::time);
    return arcs;
  }

  [[nodiscard]] std::uint32_t cycle(const event& own, const event_stream& arcs) const {
    std::map<vertex_id, std::int64_t> arrival{{own.target, std::numeric_limits<int>::min()}};
    for (std::uint32_t length = 2; own.source != own.target && length <= max_cycle; ++length) {
      const auto before = arrival;
      for (const event& arc : arcs) {
        const auto at = before.find(arc.source);
        if (at == before.end() || at->second >= arc.time || arc.time >= own.time) continue;
        std::int64_t& best = arrival.try_emplace(arc.target, arc.time).first->second;
        best = std::min(best, arc.time);
      }
      if (arrival.contains(own.source)) return length;
    }
    return 0;
  }

  [[nodiscard]] std::vector<double> row(std::size_t number) const {
    const event& own = events[number];
    std::vector<double> values;
    std::vector<double> gaps(4, std::nan(""));
    for (const std::int64_t length : lengths) {
      const event_stream arcs = earlier(number, length);
      std::set<vertex_id> partners[4];
      for (int side = 0; side < 4; ++side) {
        double count = 0;
        double sum = 0;
        double squares = 0;
        double greatest = 0;
        for (const event& arc : arcs) {
          if ((side % 2 == 0 ? arc.source : arc.target) != (side < 2 ? own.source : own.target))
            continue;
          greatest = count++ == 0 ? arc.weight : std::max(greatest, arc.weight);
          sum += arc.weight;
          squares += arc.weight * arc.weight;
          partners[side].insert(side % 2 == 0 ? arc.target : arc.source);
          gaps[side] = static_cast<double>(own.time - arc.time);
        }
        const double divisor = std::max(count, 1.0);
        values.insert(values.end(),
                      {count, sum, sum / divisor, std::sqrt(count * squares - sum * sum) / divisor,
                       greatest, static_cast<double>(partners[side].size())});
      }
      std::array<double, 4> pair{};
      for (const event& arc : arcs) {
        if (arc.source == own.source && arc.target == own.target) ++pair[0], pair[1] += arc.weight;
        if (arc.source == own.target && arc.target == own.source) ++pair[2];
      }
      for (const vertex_id x : partners[0]) {
        if (x != own.source && x != own.target && partners[3].contains(x)) ++pair[3];
      }
      values.insert(values.end(), pair.begin(), pair.end());
      values.push_back(cycle(own, arcs));
    }
    values.insert(values.end(), gaps.begin(), gaps.end());
    return values;
  }

  /// Calls look(graph, first, end) after each batch.
  template <class Look>
  void feed(std::size_t batch, Look look) const {
    event_graph g = new_graph();
    for (std::size_t first = 0; first < events.size(); first += batch) {
      const std::size_t end = std::min(first + batch, events.size());
      append(g, {&events[first], &events[first] + (end - first)});
      look(g, first, end);
    }
  }

  /// The weights are small whole numbers, so even the deviations must be equal.
  void expect_rows(const feature_table& found, std::size_t first, std::size_t end,
                   std::size_t step = 1) const {
    ASSERT_EQ(found.first_event, first);
    ASSERT_EQ(found.rows(), end - first);
    const std::vector<double> values = found.values.to_host();
    for (std::size_t number = first; number < end; number += step) {
      const std::vector<double> expected = row(number);
      ASSERT_EQ(expected.size(), found.columns.size());
      for (std::size_t c = 0; c < expected.size(); ++c) {
        const double value = values[(number - first) * expected.size() + c];
        if (value == expected[c] || (std::isnan(value) && std::isnan(expected[c]))) continue;
        FAIL() << found.columns[c].name << " of event " << number << " is " << value << ", not "
               << expected[c];
      }
    }
  }

  void expect_batches_of(std::size_t batch, std::size_t step = 1) const {
    SCOPED_TRACE("batches of " + std::to_string(batch));
    feed(batch, [&](const event_graph& g, std::size_t first, std::size_t end) {
      expect_rows(event_features(g, options()), first, end, step);
    });
  }
};

double feature_of(const feature_table& table, std::size_t row, std::string_view name) {
  return table.values.to_host().at(row * table.columns.size() + table.column_index(name));
}

TEST(event_features, equal_their_definition_at_any_batch_size) {
  unsigned seed = 0;
  for (const bool directed : {true, false}) {
    for (const unsigned lateness : {0, 8}) {
      SCOPED_TRACE(std::to_string(directed) + ", lateness " + std::to_string(lateness));
      feature_case sample{
          random_events({.count = 200, .lateness = lateness, .erases = true, .seed = ++seed}),
          directed, 6};
      sample.expect_batches_of(200);
      sample.expect_batches_of(37);
      sample.events.resize(runs_slowly() ? 12 : 90);
      sample.expect_batches_of(1);
    }
  }
}

TEST(event_features, take_events_in_any_order) {
  feature_case sample{random_events({.count = 150}), true, {}, {3, 100}};
  std::ranges::reverse(sample.events);
  sample.expect_batches_of(150);
  std::ranges::shuffle(sample.events, std::mt19937(1));
  sample.expect_batches_of(100);
}

// Sparse enough for long cycles, and so many events that a few rows read only the indexes.
TEST(event_features, of_a_few_events_find_long_cycles_through_what_has_just_expired) {
  for (const bool directed : {true, false}) {
    feature_case sample{{}, directed, 300, {300}, 7};
    std::mt19937 random(7);
    const auto any = [&] { return static_cast<vertex_id>(random() % (directed ? 150 : 300)); };
    event_graph g = sample.new_graph();
    const auto add = [&](std::size_t count) {
      const std::size_t first = sample.events.size();
      for (std::size_t i = first; i < first + count; ++i) {
        sample.events.push_back({any(), any(), static_cast<std::int64_t>(i / 2 - random() % 3), 1});
      }
      append(g, {sample.events.begin() + static_cast<std::ptrdiff_t>(first), sample.events.end()});
    };
    add(1100);
    add(runs_slowly() ? 60 : 200);
    std::set<double> lengths;
    for (auto number = static_cast<event_id>(1100); number < g.next_event(); number += 3) {
      feature_options options = sample.options();
      options.events = {number, number + 1};
      const feature_table found = event_features(g, options);
      sample.expect_rows(found, number, number + 1);
      lengths.insert(feature_of(found, 0, "cycle_300"));
    }
    EXPECT_GE(*lengths.rbegin(), runs_slowly() ? 4 : 6);
  }
}

// The hubs 0 and 1 share many partners. Payments from 1 to 0 are rare, so most cycles are longer.
feature_case two_hubs(std::size_t count, vertex_id partners, unsigned lateness, bool directed) {
  feature_case sample{{}, directed, 30, {12, 30}, 4};
  std::mt19937 random(lateness);
  for (std::size_t i = 0; i < count; ++i) {
    const auto leaf = [&] { return static_cast<vertex_id>(2 + random() % partners); };
    const std::pair<vertex_id, vertex_id> choices[] = {{0, 1},      {0, 1},          {0, 0},
                                                       {0, leaf()}, {leaf(), 1},     {1, leaf()},
                                                       {leaf(), 0}, {leaf(), leaf()}};
    const auto [u, v] = i % 400 == 399 ? std::pair(1U, 0U) : choices[random() % 8];
    const auto delay = random() % 6 == 0 ? random() % (lateness + 1) : 0;
    sample.events.push_back(
        {u, v, static_cast<std::int64_t>(i / 12 - delay), static_cast<double>(i % 7)});
  }
  return sample;
}

TEST(event_features, of_a_hot_pair_come_from_one_sweep) {
  for (const unsigned lateness : {0, 3}) {
    SCOPED_TRACE(lateness);
    two_hubs(700, 60, lateness, true).expect_batches_of(350, 3);
    two_hubs(500, 60, lateness, false).expect_batches_of(500, 5);
  }
}

// Each leaf's row is another pair's, and its cycle runs through both hubs' lists if there is one.
TEST(event_features, find_cycles_through_hubs_by_sweeping_them) {
  for (const unsigned lateness : {0, 4}) {
    feature_case sample{{}, true, {}, {10'000}, 6};
    std::mt19937 random(lateness);
    for (std::int64_t i = 0; i < 600; ++i) {
      const auto leaf = [&](vertex_id first) {
        return first + static_cast<vertex_id>(random() % 60);
      };
      const std::pair<vertex_id, vertex_id> choices[] = {
          {0, leaf(100)}, {leaf(100), 1}, {1, leaf(200)}, {leaf(300), 0}};
      const auto [u, v] = i % 25 == 0 ? std::pair(leaf(200), leaf(300)) : choices[random() % 4];
      sample.events.push_back({u, v, i / 3 - static_cast<std::int64_t>(random() % (lateness + 1))});
    }
    sample.expect_batches_of(600, 2);
  }
}

TEST(event_features, search_again_with_more_room) {
  if (runs_very_slowly()) GTEST_SKIP() << "a frontier must outgrow the first heap";
  constexpr vertex_id fan = 100'000;
  event_stream events;
  for (vertex_id i = 0; i < fan; ++i) {
    events.insert(events.end(), {{1, 2 + i, 1}, {2 + fan + i, 0, 3}});
  }
  events.insert(events.end(), {{77, 2 + fan + 99, 2}, {0, 1, 4}});
  event_graph g(tagged_events(true));
  append(g, events);
  const std::vector<event_id> last{g.next_event() - 1};
  EXPECT_THAT(closed_cycles(g, last, 10).events.sources.to_host(),
              ElementsAre(1, 77, 2 + fan + 99, 0));
}

TEST(event_features, lose_no_small_weight_to_a_large_one) {
  event_stream events{{0, 1, 0, 1e30}};
  for (int i = 0; i < 101; ++i) events.push_back({0, 1, 10, 1e9 + i % 2 * 0.25});
  for (int i = 0; i < 31; ++i) events.push_back({2, 3, 10, 0.1});
  event_graph g(tagged_events(true));
  append(g, events);
  const feature_table found = event_features(g, {.windows = {5}});
  EXPECT_EQ(feature_of(found, 101, "source_out_sum_5"), 1e11 + 12.5);
  EXPECT_EQ(feature_of(found, 101, "source_out_std_5"), 0.125);
  EXPECT_EQ(feature_of(found, 132, "pair_sum_5"), 3);
  EXPECT_EQ(feature_of(found, 132, "target_in_std_5"), 0);
}

TEST(event_features, read_what_has_expired_until_the_next_append) {
  const feature_case sample{random_events({.count = 2500}), true, 6, {6}};
  event_graph g = sample.new_graph();
  append(g, {sample.events.begin(), sample.events.begin() + 1200});
  const event_graph before = g.snapshot();
  append(g, {sample.events.begin() + 1200, sample.events.end()});
  g.advance_to(1000);
  g.compact();
  feature_options options = sample.options();
  for (const event_id first : {1200, 2480}) {
    options.events = {first, first + 20};
    sample.expect_rows(event_features(g, options), first, first + 20);
  }
  options.events = {1100, 1120};
  sample.expect_rows(event_features(before, options), 1100, 1120);
  EXPECT_THAT([&] { event_features(g, options); },
              ThrowsMessage<invalid_input>(HasSubstr("event 1100 need events that have expired")));
  append(g, {});
  EXPECT_EQ(event_features(g, sample.options()).rows(), 0);
  options.events = {2499, 2500};
  EXPECT_THROW(event_features(g, options), invalid_input);
}

TEST(event_features, name_their_columns_and_refuse_bad_requests) {
  event_graph g(tagged_events(true, std::chrono::days(7)));
  const auto columns = feature_columns({{"90m", std::chrono::minutes(120), 1.5}, 0, false});
  ASSERT_EQ(columns.size(), 3 * 27 + 4);
  EXPECT_EQ(columns[0].name, "source_out_count_90m");
  EXPECT_EQ(columns[27 + 26].name, "reverse_count_2h");
  EXPECT_EQ(columns[54 + 23].name, "target_in_partners_1.5");
  const auto expect_refusal = [&](const feature_options& options, const std::string& words) {
    EXPECT_THAT([&] { event_features(g, options); },
                ThrowsMessage<invalid_input>(HasSubstr(words)));
  };
  expect_refusal({{"1h", "8d"}}, "8d is longer than the graph's, which keeps events for 7d");
  expect_refusal({{"1h"}, max_cycle_limit + 1}, "must be from 2 to 12");
  expect_refusal({{"1h"}, 1}, "must be from 2 to 12");
  expect_refusal({}, "at least one length");
  expect_refusal({{"1h", "1h"}}, "1h twice");
  expect_refusal({{-1}}, "more than zero");
  expect_refusal({.windows = {"1h"}, .events = event_range{0, 1}}, "no event numbered 0");
  expect_refusal({.windows = {"1h"}, .events = event_range{1, 0}}, "reversed");
  EXPECT_THROW(feature_window("soon"), invalid_input);
  EXPECT_THROW(closed_cycles(g, std::vector<event_id>{-1}, "1h"), invalid_input);
}

TEST(closed_cycles, are_shortest_cycles_and_the_same_at_any_batch_size) {
  for (const bool directed : {true, false}) {
    const feature_case sample{
        random_events({.count = 160, .lateness = 3, .seed = 5}), directed, 8, {8}};
    const auto cycles_in_batches = [&](std::size_t batch) {
      std::map<event_id, std::vector<event_id>> cycles;
      sample.feed(batch, [&](const event_graph& g, std::size_t first, std::size_t end) {
        std::vector<event_id> numbers(end - first);
        std::iota(numbers.begin(), numbers.end(), first);
        const cycle_evidence found = closed_cycles(g, numbers, 8, sample.max_cycle);
        const std::vector<event_id> members = found.events.numbers.to_host();
        auto member = members.begin();
        for (const event_id last : found.closed_by.to_host()) cycles[last].push_back(*member++);
      });
      return cycles;
    };
    auto cycles = cycles_in_batches(160);
    EXPECT_EQ(cycles, cycles_in_batches(runs_slowly() ? 50 : 3));
    for (std::size_t number = 0; number < sample.events.size(); ++number) {
      const event& own = sample.events[number];
      const event_stream arcs = sample.earlier(number, 8);
      std::vector<event_id>& cycle = cycles[static_cast<event_id>(number)];
      ASSERT_EQ(cycle.size(), sample.cycle(own, arcs)) << number;
      if (cycle.empty()) continue;
      EXPECT_EQ(cycle.back(), number);
      cycle.pop_back();
      event reached{.target = own.target, .time = own.time - 9};
      for (const event_id member : cycle) {
        const auto arc = std::ranges::find_if(arcs, [&](const event& next) {
          return next.number == member && next.source == reached.target && next.time > reached.time;
        });
        ASSERT_NE(arc, arcs.end()) << number;
        reached = *arc;
      }
      EXPECT_TRUE(reached.target == own.source && reached.time < own.time) << number;
    }
  }
}

// The counts by name, for each vertex and, under no_vertex, in all.
using named_motifs = std::map<std::pair<vertex_id, std::string>, std::uint64_t>;

named_motifs motifs_by_listing(event_stream events, std::int64_t within) {
  std::erase_if(
      events, [](const event& e) { return e.source == e.target || e.kind == update_kind::erase; });
  named_motifs counts;
  for (std::size_t i = 0; i < events.size(); ++i) {
    for (std::size_t k = i + 2; k < events.size() && events[k].time <= events[i].time + within;
         ++k) {
      for (std::size_t j = i + 1; j < k; ++j) {
        std::vector<vertex_id> seen;
        std::string name;
        for (const std::size_t member : {i, j, k}) {
          if (member != i) name += '_';
          for (const vertex_id v : {events[member].source, events[member].target}) {
            const auto place = std::ranges::find(seen, v) - seen.begin();
            if (place == std::ssize(seen)) seen.push_back(v);
            name += static_cast<char>('a' + place);
          }
        }
        if (seen.size() > 3) continue;
        ++counts[{no_vertex, name}];
        for (const vertex_id v : seen) ++counts[{v, name}];
      }
    }
  }
  return counts;
}

named_motifs motifs_by_name(const motif_counts& found) {
  named_motifs counts;
  const std::vector<std::uint64_t> rows = found.by_vertex.to_host();
  for (std::size_t motif = 0; motif < motif_count; ++motif) {
    if (found.total[motif] != 0) counts[{no_vertex, motif_name(motif)}] = found.total[motif];
    for (vertex_id v = 0; v < rows.size() / motif_count; ++v) {
      if (const auto count = rows[v * motif_count + motif]) counts[{v, motif_name(motif)}] = count;
    }
  }
  return counts;
}

TEST(temporal_motifs, equal_a_listing_of_all_triples) {
  for (const vertex_id vertices : {4, 30}) {
    event_graph g(tagged_events(true, 12));
    event_model model(tagged_events(true, 12));
    const event_stream events =
        random_events({.count = 180, .vertices = vertices, .lateness = 3, .erases = true});
    append(g, events);
    model.append(events);
    for (const std::int64_t within : {0, 3}) {
      const motif_counts found = temporal_motifs(g, {.within = within, .by_vertex = true});
      EXPECT_EQ(motifs_by_name(found), motifs_by_listing(model.live(), within));
      EXPECT_EQ(temporal_motifs(g, {.within = within}).total, found.total);
      if (vertices == 4 && within > 0) {
        EXPECT_THAT(found.total, testing::Each(testing::Gt(0)));
      }
    }
    event_stream chosen = model.live();
    std::erase_if(chosen,
                  [](const event& e) { return e.time < -12 || e.time >= -5 || e.tag == 0; });
    EXPECT_EQ(
        motifs_by_name(temporal_motifs(g, {4, true, -12, -5, {{.column = "tag", .least = 1}}})),
        motifs_by_listing(chosen, 4));
  }
}

TEST(temporal_motifs, count_a_hot_pair_without_listing_it) {
  constexpr std::uint64_t count = 3000;
  event_stream events(count, {0, 1, 5});
  events.insert(events.end(), {{1, 2, 6}, {2, 0, 7}});
  event_graph g(tagged_events(true));
  append(g, events);
  // The paper's M(6,1), M(6,5), M(6,4) and M(2,4).
  std::array<std::uint64_t, motif_count> expected{};
  expected[30] = count * (count - 1) * (count - 2) / 6;
  expected[34] = expected[33] = count * (count - 1) / 2;
  expected[9] = count;
  EXPECT_EQ(temporal_motifs(g, {2}).total, expected);
}

TEST(temporal_motifs, refuse_bad_requests) {
  const event_graph g(tagged_events(true));
  EXPECT_THAT(temporal_motifs(g, {1}).total, testing::Each(0));
  EXPECT_THAT([&] { temporal_motifs(g, {-1}); }, ThrowsMessage<invalid_input>(HasSubstr("within")));
  EXPECT_THAT([] { temporal_motifs(event_graph(tagged_events(false)), {1}); },
              ThrowsMessage<invalid_input>(HasSubstr("must be directed")));
}

}  // namespace
}  // namespace vespid::test
