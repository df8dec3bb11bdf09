// The algorithms on events, against serial scans of a list.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <vespid/algorithms/sample_negatives.hpp>
#include <vespid/algorithms/temporal/paths.hpp>
#include <vespid/algorithms/temporal/recent_events.hpp>
#include <vespid/algorithms/temporal/sample_events.hpp>
#include <vespid/algorithms/temporal/walks.hpp>
#include <vespid/datasets/event_data.hpp>

#include "corpus.hpp"
#include "event_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using some_vertices = std::vector<vertex_id>;
using some_times = std::vector<std::int64_t>;
using testing::HasSubstr;
using testing::ThrowsMessage;

// A graph of random events, and its live insertions as arcs, in order of time and number.
struct timed_sample {
  timed_sample(bool directed, unsigned seed, std::size_t count = 260)
      : g(tagged_events(directed, 20)) {
    event_model model(tagged_events(directed, 20));
    const std::vector<event> events =
        random_events({.count = count, .lateness = 4, .erases = true, .seed = seed});
    const auto middle = events.begin() + std::ssize(events) * 4 / 5;
    for (const std::vector<event>& part :
         {std::vector(events.begin(), middle), std::vector(middle, events.end())}) {
      append(g, part);
      model.append(part);
    }
    for (event next : model.live()) {
      if (next.kind == update_kind::erase) continue;
      arcs.push_back(by_number[next.number] = next);
      std::swap(next.source, next.target);
      if (!directed && next.source != next.target) arcs.push_back(next);
    }
  }

  // Newest first, each with `v` as its source.
  [[nodiscard]] std::vector<event> incident(vertex_id v, arc_direction direction,
                                            std::int64_t since, std::int64_t before) const {
    if (!g.graph().directed()) direction = arc_direction::out;
    std::vector<event> found;
    for (event next : arcs) {
      if (next.time < since || next.time >= before) continue;
      if (next.source == v && direction != arc_direction::in) found.push_back(next);
      std::swap(next.source, next.target);
      if (next.source == v && direction != arc_direction::out) found.push_back(next);
    }
    std::ranges::reverse(found);
    return found;
  }

  event_graph g;
  std::vector<event> arcs;
  std::map<event_id, event> by_number;
};

// Each vertex's best time and its hops, by trying every event after every other.
std::map<vertex_id, std::pair<std::int64_t, std::uint32_t>> best_arrivals(
    std::vector<event> arcs, const some_vertices& origins, const temporal_path_options& options,
    bool backward) {
  std::erase_if(arcs, [&](const event& e) {
    return e.time < options.start.value_or(-99) || e.time > options.end.value_or(99) ||
           (!options.where.empty() && e.tag == 0);
  });
  for (event& arc : arcs) {
    if (backward) arc = {arc.target, arc.source, -arc.time};
  }
  const auto follows = [&](const event& a, const event& b) {
    return a.target == b.source && b.time >= a.time + (options.inclusive ? 0 : 1) &&
           b.time - a.time <= options.max_wait.value_or(999).count;
  };
  std::map<vertex_id, std::pair<std::int64_t, std::uint32_t>> best;
  std::vector<event> last;
  for (std::uint32_t hop = 1; hop <= options.max_hops.value_or(99); ++hop) {
    const auto taken = std::ranges::partition(arcs, [&](const event& next) {
      return hop == 1
                 ? std::ranges::count(origins, next.source) == 0
                 : std::ranges::none_of(last, [&](const event& a) { return follows(a, next); });
    });
    last.assign(taken.begin(), taken.end());
    arcs.erase(taken.begin(), taken.end());
    for (const event& next : last) {
      auto& own = best.try_emplace(next.target, next.time, hop).first->second;
      own = std::min(own, {next.time, hop});
    }
  }
  for (const vertex_id v : origins) best.erase(v);
  return best;
}

void expect_path(const timed_sample& sample, const temporal_paths& found,
                 const temporal_path_options& options, const some_vertices& origins, vertex_id v,
                 std::int64_t time) {
  std::vector<event_id> path = found.path(v);
  if (!found.is_backward) std::ranges::reverse(path);
  ASSERT_EQ(path.size(), found.hops.to_host()[v]);
  EXPECT_EQ(path.front(), found.event.to_host()[v]);
  EXPECT_EQ(sample.by_number.at(path.front()).time, time);
  for (std::size_t i = 0; i < path.size(); ++i) {
    const event& step = sample.by_number.at(path[i]);
    EXPECT_TRUE((found.is_backward ? step.source : step.target) == v ||
                (!sample.g.graph().directed() && (step.source == v || step.target == v)));
    v = step.source == v ? step.target : step.source;
    const std::int64_t gap = (step.time - time) * (found.is_backward ? 1 : -1);
    EXPECT_TRUE(i == 0 || (gap >= (options.inclusive ? 0 : 1) &&
                           gap <= options.max_wait.value_or(999).count));
    time = step.time;
  }
  EXPECT_GT(std::ranges::count(origins, v), 0);
}

TEST(temporal_paths, equal_a_search_over_all_pairs_of_events) {
  std::size_t longest = 0;
  for (unsigned seed = 0; seed < (runs_slowly() ? 2 : 8); ++seed) {
    const timed_sample sample(seed % 2 == 0, seed);
    for (unsigned kind = seed; kind < 64; kind += runs_slowly() ? 21 : 3) {
      SCOPED_TRACE(testing::Message() << seed << ' ' << kind);
      temporal_path_options options{.inclusive = (kind & 1) != 0};
      const bool backward = (kind & 2) != 0;
      if ((kind & 4) != 0) options.max_wait = 1 + seed % 2;
      if ((kind & 8) != 0) options.max_hops = 2;
      if ((kind & 16) != 0) options.where = {{.column = "tag", .least = 1}};
      if ((kind & 32) != 0) std::tie(options.start, options.end) = std::pair(-9, 1);
      const some_vertices origins =
          kind % 5 == 0 ? some_vertices{5, 9, 5} : some_vertices{backward ? 15U : 4U};
      const temporal_paths found = backward ? latest_departure(sample.g, origins, options)
                                            : earliest_arrival(sample.g, origins, options);
      const auto expected = best_arrivals(sample.arcs, origins, options, backward);
      EXPECT_EQ(found.reached, expected.size() + std::set(origins.begin(), origins.end()).size());
      const some_times times = found.time.to_host<std::int64_t>();
      const some_vertices hops = found.hops.to_host();
      EXPECT_EQ(times[origins[0]], backward ? options.end.value_or(sample.g.now().value())
                                            : options.start.value_or(sample.g.earliest().value()));
      EXPECT_EQ(std::ranges::count(times, no_date), times.size() - found.reached);
      for (const auto& [v, best] : expected) {
        ASSERT_EQ(std::pair(times[v] * (backward ? -1 : 1), hops[v]), best) << v;
        expect_path(sample, found, options, origins, v, times[v]);
        longest = std::max<std::size_t>(longest, hops[v]);
      }
    }
  }
  EXPECT_GE(longest, 4);
}

TEST(temporal_paths, may_pass_a_vertex_twice_rather_than_wait_too_long) {
  event_graph g({.graph = {.directed = true, .device = test_device()}});
  g.append({some_vertices{0, 1, 2, 1}, some_vertices{1, 2, 1, 3}}, std::vector{0.5, 1.5, 2.5, 3.5});
  EXPECT_EQ(earliest_arrival(g, 0).path(3), (std::vector<event_id>{0, 3}));
  EXPECT_EQ(earliest_arrival(g, 0, {.max_wait = 1}).path(3), (std::vector<event_id>{0, 1, 2, 3}));
  const temporal_paths stuck = earliest_arrival(g, 0, {.start = 0.25, .max_wait = 0.75});
  EXPECT_THAT(stuck.time.to_host<double>(),
              testing::ElementsAre(0.25, 0.5, testing::IsNan(), testing::IsNan()));
  EXPECT_THAT([&] { return stuck.path(3); },
              ThrowsMessage<invalid_input>(HasSubstr("no time-respecting path")));
}

TEST(recent_events, are_the_last_of_a_sort) {
  for (const bool directed : {false, true}) {
    const timed_sample sample(directed, 1);
    some_vertices vertices{no_vertex, 999};
    some_times before{0, 0};
    for (std::size_t i = 0; i < sample.arcs.size(); i += 5) {
      vertices.push_back(sample.arcs[i].source);
      before.push_back(sample.arcs[i].time);
    }
    for (const auto direction : {arc_direction::out, arc_direction::in, arc_direction::both}) {
      const bool inclusive = direction == arc_direction::in;
      const recent_result found =
          recent_events(sample.g, vertices, {7, before, inclusive, direction});
      std::vector<event_id> numbers;
      some_vertices neighbors;
      some_times times;
      for (std::size_t i = 0; i < vertices.size(); ++i) {
        std::vector<event> row =
            sample.incident(vertices[i], direction, -99, before[i] + (inclusive ? 1 : 0));
        row.resize(7, {.target = no_vertex, .time = no_date, .number = no_event});
        for (const event& next : row) {
          numbers.push_back(next.number);
          neighbors.push_back(next.target);
          times.push_back(next.time);
        }
      }
      EXPECT_EQ(found.events.to_host(), numbers);
      EXPECT_EQ(found.neighbors.to_host(), neighbors);
      EXPECT_EQ(found.times.to_host<std::int64_t>(), times);
    }
  }
}

TEST(recent_events, see_the_past_of_a_renewed_edge_at_times_of_any_type) {
  event_graph g(tagged_events(false, 100));
  append(g, {{0, 1, 10}, {0, 2, 15}, {0, 1, 30}});
  const auto before = [&](auto time) {
    return recent_events(g, some_vertices{0}, {.k = 2, .before = std::vector{time}})
        .neighbors.to_host();
  };
  EXPECT_EQ(before(20), (some_vertices{2, 1}));
  EXPECT_EQ(before(15.25F), (some_vertices{2, 1}));
  EXPECT_EQ(before(1e300), (some_vertices{1, 2}));
  EXPECT_THAT([&] { before(NAN); },
              ThrowsMessage<invalid_input>(HasSubstr("entry 0 of `before` is missing")));
  g.advance_to(112);
  EXPECT_THAT([&] { before(11); }, ThrowsMessage<invalid_input>(HasSubstr("have expired")));
}

TEST(temporal, agrees_with_a_sort_and_a_serial_scan_on_college_messages) {
  const std::filesystem::path file = corpus_folder() / "CollegeMsg.txt.gz";
  if (!can_read(file) || runs_very_slowly()) GTEST_SKIP() << "needs the corpus, gzip and time";
  using enum column_role;
  const graph_data rows = read_events(file, {.directed = true, .columns = {source, target, time}});
  const event_graph g = build_events(rows, {.graph = {.device = test_device()}});
  const some_vertices& sources = rows.edges.sources;
  const auto& times = std::get<some_times>(rows.times.values);
  ASSERT_EQ(g.num_events(), 59'835);
  std::vector<event_id> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](event_id e) { return times[e]; });

  std::vector<std::vector<event_id>> sent(rows.labels.size());
  for (const event_id e : order) sent[sources[e]].push_back(e);
  std::vector<event_id> latest;
  for (std::size_t e = 0; e < times.size(); ++e) {
    const std::vector<event_id>& own = sent[sources[e]];
    auto end =
        std::ranges::partition_point(own, [&](event_id other) { return times[other] < times[e]; });
    for (int k = 0; k < 10; ++k) latest.push_back(end == own.begin() ? no_event : *--end);
  }
  EXPECT_TRUE(recent_events(g, sources, {.before = times}).events.to_host() == latest);

  some_times arrival(rows.labels.size(), no_date);
  const vertex_id origin = sources[0];
  arrival[origin] = times[order[0]];
  for (const event_id e : order) {
    const std::int64_t there = arrival[sources[e]];
    std::int64_t& own = arrival[rows.edges.targets[e]];
    if (own == no_date && there != no_date && (there < times[e] || sources[e] == origin))
      own = times[e];
  }
  EXPECT_EQ(earliest_arrival(g, origin).time.to_host<std::int64_t>(), arrival);
}

// Checks that each center has drawn as many as it should, from the events that it may draw.
void expect_sound_sample(const timed_sample& from, const some_vertices& seeds,
                         const some_times& before, const event_sampling_options& options) {
  const neighbor_sample sample = sample_neighbors(from.g, seeds, options);
  const some_vertices vertices = sample.vertices.to_host();
  const some_vertices seed_of = sample.seed_of.to_host();
  some_times limits = before;
  limits.resize(vertices.size());
  for (std::size_t h = 0; h < options.fanouts.size(); ++h) {
    const sampled_hop& hop = sample.hops[h];
    const some_vertices centers = hop.centers.to_host();
    const some_vertices neighbors = hop.neighbors.to_host();
    const std::vector<event_id> numbers = hop.events.to_host();
    const some_times times = hop.times.to_host<std::int64_t>();
    const std::vector<double> weights = hop.weights.to_host();
    std::size_t e = 0;
    for (std::size_t c = h == 0 ? 0 : sample.vertices_within[h - 1]; c < sample.vertices_within[h];
         ++c) {
      std::vector<event> allowed = from.incident(vertices[c], options.direction, -12, limits[c]);
      if (options.choice == neighbor_choice::weighted)
        std::erase_if(allowed, [](const event& x) { return x.weight == 0; });
      const std::size_t count = options.with_replacement && !allowed.empty()
                                    ? options.fanouts[h]
                                    : std::min<std::size_t>(allowed.size(), options.fanouts[h]);
      for (std::size_t k = 0; k < count; ++k, ++e) {
        ASSERT_EQ(centers.at(e), c);
        const auto drawn = std::ranges::find(allowed, numbers[e], &event::number);
        ASSERT_TRUE(drawn != allowed.end());
        EXPECT_TRUE(options.choice != neighbor_choice::latest || drawn == allowed.begin());
        EXPECT_EQ(std::tuple(vertices[neighbors[e]], times[e], weights[e]),
                  std::tuple(drawn->target, drawn->time, drawn->weight));
        EXPECT_EQ(seed_of[neighbors[e]], seed_of[c]);
        limits[neighbors[e]] = options.later_hops == hop_time::event ? times[e] : limits[c];
        if (!options.with_replacement) allowed.erase(drawn);
      }
    }
    EXPECT_EQ(e, centers.size());
  }
}

TEST(sample_events, draws_just_what_lies_in_each_centers_range) {
  const some_vertices seeds{0, 9, 0, 12};
  const some_times before{6, 0, -8, 3};
  const some_times since{-12};
  for (const bool directed : {false, true}) {
    const timed_sample from(directed, 2);
    for (unsigned kind = directed ? 1 : 0; kind < 18; kind += runs_slowly() ? 7 : 1) {
      SCOPED_TRACE(kind);
      const auto choice = static_cast<neighbor_choice>(kind % 3);
      expect_sound_sample(from, seeds, before,
                          {.fanouts = {kind == 6 ? 70U : 4U, 3},
                           .choice = choice,
                           .with_replacement = kind % 4 == 1 && choice != neighbor_choice::latest,
                           .direction = static_cast<arc_direction>(kind / 3 % 3),
                           .before = before,
                           .since = since,
                           .later_hops = kind % 2 == 0 ? hop_time::seed : hop_time::event,
                           .seed = kind});
    }
    EXPECT_THAT([&] { return sample_neighbors(from.g, seeds, {.before = since, .since = before}); },
                ThrowsMessage<invalid_input>(HasSubstr("reversed")));
  }
}

TEST(sample_events, draws_each_event_of_a_pair_alike) {
  event_graph g(tagged_events(true));
  append(g, {{0, 1, 1}, {0, 1, 2}, {0, 2, 3}, {0, 1, 4}, {0, 3, 5}});
  const some_vertices seeds(runs_slowly() ? 400 : 4000, 0);
  std::map<event_id, double> shares;
  const neighbor_sample sample =
      sample_neighbors(g, seeds, {.fanouts = {1}, .before = some_times{5}});
  for (const event_id e : sample.hops[0].events.to_host()) shares[e] += 1.0 / std::ssize(seeds);
  ASSERT_EQ(shares.size(), 4);
  for (const auto& [number, share] : shares) EXPECT_NEAR(share, 0.25, 2 / std::sqrt(seeds.size()));
}

TEST(temporal_walks, take_only_events_that_may_follow_and_end_only_without_any) {
  for (unsigned kind = 0; kind < 8; kind += runs_slowly() ? 3 : 1) {
    const timed_sample from((kind & 1) != 0, kind);
    const some_times start{-5};
    const temporal_walk_options options{5, start, (kind & 2) != 0, (kind & 4) != 0, 2, kind};
    const some_vertices starts{0, 0, 1, 7, 9, 11, 999};
    const temporal_walks_result walks = temporal_walks(from.g, starts, options);
    const some_vertices vertices = walks.vertices.to_host();
    const std::vector<event_id> numbers = walks.events.to_host();
    const std::int64_t tie = options.inclusive ? 1 : 0;
    for (std::size_t w = 0; w < starts.size(); ++w) {
      std::pair<std::int64_t, std::int64_t> range =
          options.backward ? std::pair(-99L, -5 + tie) : std::pair(-5L, 99L);
      for (std::size_t step = 0; step < 5; ++step) {
        const std::vector<event> allowed = from.incident(
            vertices[6 * w + step], options.backward ? arc_direction::in : arc_direction::out,
            range.first, range.second);
        ASSERT_EQ(allowed.empty(), numbers[5 * w + step] == no_event);
        if (allowed.empty()) continue;
        const auto taken = std::ranges::find(allowed, numbers[5 * w + step], &event::number);
        ASSERT_TRUE(taken != allowed.end());
        EXPECT_EQ(vertices[6 * w + step + 1], taken->target);
        range = options.backward ? std::pair(taken->time - 2, taken->time + tie)
                                 : std::pair(taken->time + 1 - tie, taken->time + 3);
      }
    }
  }
}

TEST(sample_negatives, draws_alike_from_all_that_are_no_neighbours) {
  some_vertices targets(300);
  std::iota(targets.begin(), targets.end(), 1);
  graph g({some_vertices(297, 0), std::span(targets).first(297)},
          {.num_vertices = 301, .device = test_device()});
  g.erase_vertices(some_vertices{299});
  const some_vertices drawn = sample_negatives(g, some_vertices{0}, {.count = 200}).to_host();
  EXPECT_NEAR(std::ranges::count(drawn, 298), 100, 30);
  EXPECT_EQ(std::ranges::count(drawn, 298) + std::ranges::count(drawn, 300), 200);
  EXPECT_EQ(
      sample_negatives(g, some_vertices{0, 1, 999}, {.candidates = some_vertices{1}}).to_host(),
      (some_vertices{no_vertex, no_vertex, 1}));
}

}  // namespace
}  // namespace vespid::test
