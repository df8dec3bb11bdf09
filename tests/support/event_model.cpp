#include "event_model.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "test_device.hpp"

namespace vespid::test {

event_options tagged_events(bool directed, std::optional<time_length> window,
                            std::optional<on_duplicate> rule) {
  return {.window = window,
          .duplicates = rule,
          .graph = {.directed = directed,
                    .weights = weight_type::float64,
                    .columns = {{"tag", 4, column_type::uint32}, {"time", 8, column_type::int64}},
                    .device = test_device()}};
}

appended append(event_graph& g, const std::vector<event>& events) {
  const auto field = [&]<class T>(T event::* member) {
    std::vector<T> all;
    all.reserve(events.size());
    for (const event& next : events) all.push_back(next.*member);
    return all;
  };
  return g.append({field(&event::source),
                   field(&event::target),
                   field(&event::weight),
                   {{"tag", field(&event::tag)}},
                   field(&event::kind)},
                  field(&event::time));
}

std::vector<event> events_of(const event_table& table) {
  const auto numbers = table.numbers.to_host();
  const auto sources = table.sources.to_host();
  const auto targets = table.targets.to_host();
  const auto times = table.times.to_host<std::int64_t>();
  const auto weights = table.weights.to_host();
  const auto kinds = table.kinds.to_host();
  const auto tags = table.columns.at(0).second.to_host<std::uint32_t>();
  std::vector<event> events;
  events.reserve(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    events.push_back({sources[i], targets[i], times[i], weights[i], tags[i],
                      kinds.empty() ? update_kind::insert : kinds[i], numbers[i]});
  }
  return events;
}

std::vector<event> random_events(const event_recipe& recipe) {
  std::mt19937 random(recipe.seed);
  std::vector<event> events;
  for (std::size_t i = 0; i < recipe.count; ++i) {
    // The ids drift, so that vertices come and go.
    const auto any = [&] {
      return static_cast<vertex_id>((i / 40 + random() % 12) % recipe.vertices);
    };
    const auto kind = random() % 8;
    event next{kind < 3 ? 0 : any(), kind == 0 ? 1 : any(),
               static_cast<std::int64_t>(i / 10) - 20 -
                   static_cast<std::int64_t>(random() % (recipe.lateness + 1)),
               static_cast<double>(random() % 5), static_cast<std::uint32_t>(random() % 3)};
    if (random() % 2 == 0) std::swap(next.source, next.target);
    if (recipe.erases && random() % 9 == 0)
      next = {next.source, next.target, next.time, 1, 0, update_kind::erase};
    events.push_back(next);
  }
  return events;
}

event_model::event_model(const event_options& options)
    : directed_(options.graph.directed.value_or(false)),
      rule_(options.duplicates.value_or(on_duplicate::sum)) {
  if (options.window) window_ = static_cast<std::int64_t>(options.window->count);
}

std::uint64_t event_model::append(std::vector<event> events) {
  const auto is_too_old = [&](const event& old) { return window_ && old.time < now_ - *window_; };
  std::uint64_t too_old = 0;
  for (event& next : events) {
    next.number = next_++;
    now_ = std::max(now_, next.time);
    too_old += is_too_old(next) ? 1 : 0;
    live_.push_back(next);
  }
  std::erase_if(live_, is_too_old);
  std::ranges::stable_sort(live_, {}, &event::time);
  return too_old;
}

void event_model::erase_vertex(vertex_id v) {
  std::erase_if(live_, [v](const event& old) { return old.source == v || old.target == v; });
  declared.erase(v);
}

event_model::edge_map event_model::edges_of(const std::vector<event>& events) const {
  edge_map edges;
  for (const event& next : events) {
    std::pair ends(next.source, next.target);
    if (!directed_ && ends.first > ends.second) std::swap(ends.first, ends.second);
    if (next.kind == update_kind::erase) {
      edges.erase(ends);
      continue;
    }
    values& edge = edges[ends];
    const bool wins = edge.count == 0 || rule_ == on_duplicate::replace ||
                      rule_ == on_duplicate::sum ||
                      (rule_ == on_duplicate::least && next.weight < edge.weight);
    if (wins) edge.weight = next.weight + (rule_ == on_duplicate::sum ? edge.weight : 0);
    if (wins) edge.tag = next.tag;
    ++edge.count;
    edge.time = next.time;
  }
  return edges;
}

event_model::edge_map edges_of(const graph& g) {
  const coo_arrays arcs = g.to_coo();
  const auto sources = arcs.sources.to_host();
  const auto targets = arcs.targets.to_host();
  const auto weights = std::get<device_array<double>>(arcs.weights).to_host();
  const auto tags = g.column<std::uint32_t>("tag").to_host();
  const auto counts = g.column<std::uint32_t>("count").to_host();
  const auto times = g.column<std::int64_t>("time").to_host();
  event_model::edge_map edges;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!g.directed() && sources[i] > targets[i]) continue;
    edges[{sources[i], targets[i]}] = {weights[i], tags[i], counts[i], times[i]};
  }
  return edges;
}

void event_model::expect_graph(const graph& g, const std::vector<event>& events) const {
  EXPECT_TRUE(test::edges_of(g) == edges_of(events));
  std::set<vertex_id> vertices = declared;
  for (const event& next : events) vertices.insert({next.source, next.target});
  EXPECT_EQ(g.num_vertices(), vertices.size());
  EXPECT_TRUE(std::ranges::all_of(vertices, [&](vertex_id v) { return g.has_vertex(v); }));
}

void event_model::expect_equal(const event_graph& g) const {
  g.validate();
  EXPECT_EQ(g.num_events(), live_.size());
  EXPECT_EQ(g.next_event(), next_);
  EXPECT_TRUE(events_of(g.events()) == live_);
  expect_graph(g, live_);
}

}  // namespace vespid::test
