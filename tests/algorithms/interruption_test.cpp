// Ending algorithms from a progress_watch, and what must never be ended.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <numeric>

#include <vespid/algorithms/betweenness.hpp>
#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/cores.hpp>
#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/leiden.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/algorithms/triangles.hpp>
#include <vespid/algorithms/truss.hpp>
#include <vespid/datasets/generate.hpp>
#include <vespid/graph/events/event_graph.hpp>
#include <vespid/graph/ids/id_map.hpp>
#include <vespid/parallel/progress.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

struct interrupted {};

/// Reports at every check, and throws at check number `fatal`.
progress_watch ending_at(std::size_t fatal) {
  return progress_watch(
      [fatal, checks = std::size_t{0}](const algorithm_progress&) mutable {
        if (checks++ == fatal) throw interrupted();  // NOLINT(*-exception-baseclass)
      },
      {});
}

graph social_graph(bool directed) {
  return graph(generate_graph(graph_kind::kron, {.scale = runs_slowly() ? 7 : 10}),
               {.directed = directed, .device = test_device()});
}

template <class T>
std::vector<double> as_doubles(const device_array<T>& values) {
  const std::vector<T> on_host = values.to_host();
  return {on_host.begin(), on_host.end()};
}

// A directed graph keeps the copies that an algorithm sorts, so half a copy would show later.
TEST(interruption, ends_an_algorithm_anywhere_and_leaves_no_trace) {
  const std::map<std::string, std::function<std::vector<double>(const graph&)>> algorithms{
      {"bfs",
       [](auto& g) { return as_doubles(bfs(g, 1, {.direction = arc_direction::in}).depth); }},
      {"betweenness",
       [](auto& g) { return as_doubles(betweenness(g, {.samples = 4}).centrality); }},
      {"cores", [](auto& g) { return as_doubles(core_numbers(g).core); }},
      {"leiden", [](auto& g) { return as_doubles(leiden(g).community); }},
      {"pagerank", [](auto& g) { return as_doubles(pagerank(g).rank); }},
      {"triangles", [](auto& g) { return as_doubles(clustering_coefficients(g).triangles_at); }},
      {"truss", [](auto& g) { return as_doubles(truss_numbers(g).truss); }}};
  for (const auto& [name, run] : algorithms) {
    SCOPED_TRACE(name);
    const std::vector<double> expected = run(social_graph(true));
    const graph g = social_graph(true);
    std::size_t fatal = 0;
    for (;; fatal += 1 + (fatal / (runs_slowly() ? 1 : 2))) {
      try {
        const progress_watch watch = ending_at(fatal);
        EXPECT_EQ(run(g), expected);
        break;
      } catch (const interrupted&) {
        g.validate();
      }
    }
    EXPECT_GT(fatal, 2);
  }
}

TEST(interruption, never_comes_in_the_middle_of_a_change) {
  graph g = social_graph(false);
  incremental::components parts(g);
  incremental::bfs depths(g, 1);
  event_graph events({.window = 10, .graph = {.device = test_device()}});
  id_map ids(id_kind::number, test_device());
  std::vector<vertex_id> sources(3000);
  std::iota(sources.begin(), sources.end(), 0);
  const std::vector<vertex_id> targets(sources.rbegin(), sources.rend());
  const std::vector<std::int64_t> numbers(sources.begin(), sources.end());
  {
    const progress_watch watch = ending_at(0);
    const auto follow = [&](const changes& made) {
      parts.update(made);
      depths.update(made);
    };
    std::optional past = g.snapshot();
    follow(g.insert_edges(sources, targets));
    past.reset();
    follow(g.erase_vertices(std::span(sources).subspan(10, 20)));
    g.add_vertices(5);
    follow(g.erase_edges(sources, targets));
    g.compact();
    std::ignore = parts.result();

    events.append({.sources = sources, .targets = targets}, numbers);
    events.declare_vertices(std::span(sources).first(3));
    events.erase_vertices(std::span(sources).last(2));
    events.add_vertices(2);
    events.advance_to(3002);
    events.compact();
    ids.commit(ids.propose(id_column::numbers(numbers), id_order::sorted));
    EXPECT_THROW(connected_components(g), interrupted);
  }
  g.validate();
  events.validate();
  EXPECT_EQ(ids.size(), numbers.size());
  EXPECT_EQ(parts.result().count, connected_components(g).count);
  EXPECT_EQ(depths.result().depth.to_host(), bfs(g, 1).depth.to_host());
}

TEST(progress, counts_an_algorithms_outermost_loop) {
  const graph g = social_graph(false);
  std::vector<std::uint64_t> iterations;
  const progress_watch watch(
      [&](const algorithm_progress& progress) {
        if (progress.unit != "iterations") return;
        EXPECT_EQ(progress.total, 4);
        if (iterations.empty() || iterations.back() != progress.done) {
          iterations.push_back(progress.done);
        }
      },
      {});
  pagerank(g, {.iterations = 4});
  EXPECT_THAT(iterations, testing::IsSupersetOf({1, 2, 3}));
  EXPECT_TRUE(std::ranges::is_sorted(iterations));
}

TEST(progress, reads_as_a_short_line) {
  using std::chrono::seconds;
  EXPECT_EQ(algorithm_progress{seconds(3)}.text(), "3 s");
  EXPECT_EQ((algorithm_progress{seconds(3), "iterations", 2}).text(), "3 s, 2 iterations done");
  EXPECT_EQ((algorithm_progress{seconds(12), "sources", 400, 1600}).text(),
            "12 s, 400 of 1600 sources (25%)");
}

}  // namespace
}  // namespace vespid::test
