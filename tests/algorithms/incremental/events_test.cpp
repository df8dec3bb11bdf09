// Incremental objects on an event graph, where one batch both takes vertices away and brings
// others.
#include <gtest/gtest.h>

#include <cmath>

#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/algorithms/incremental/communities.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/incremental/pagerank.hpp>
#include <vespid/algorithms/incremental/shortest_paths.hpp>
#include <vespid/algorithms/incremental/triangles.hpp>
#include <vespid/algorithms/modularity.hpp>

#include "event_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

TEST(incremental_on_events, all_six_follow_vertices_that_come_and_go) {
  for (unsigned seed = 0; seed < (runs_slowly() ? 1 : 6); ++seed) {
    event_options options = tagged_events(seed % 2 == 1, 1 + seed % 3);
    options.graph.in_edges = seed % 4 == 1;
    event_graph g(options);
    constexpr vertex_id source = 8;
    incremental::components parts(g);
    incremental::bfs depths(g, source);
    incremental::shortest_paths paths(g, source);
    incremental::pagerank ranks(g, {.tolerance = 1e-7});
    incremental::triangles triangles(g);
    incremental::communities groups(g);
    const std::vector<event> events = random_events({.count = runs_slowly() ? 40U : 700U,
                                                     .vertices = 16,
                                                     .lateness = 1,
                                                     .erases = true,
                                                     .seed = seed});
    for (auto first = events.begin(); first != events.end() && !HasFailure(); first += 5) {
      const changes made = append(g, {first, first + 5});
      [&](auto&... live) { (live.update(made), ...); }(parts, depths, paths, ranks, triangles,
                                                       groups);

      const components_result fresh = connected_components(g);
      EXPECT_EQ(parts.result().label.to_host(), fresh.label.to_host());
      EXPECT_EQ(parts.result().count, fresh.count);
      const std::vector<vertex_id> sources(g.graph().has_vertex(source) ? 1 : 0, source);
      EXPECT_EQ(depths.result().depth.to_host(), bfs(g, sources).depth.to_host());
      EXPECT_EQ(paths.result().distance.to_host(), shortest_paths(g, sources).distance.to_host());
      EXPECT_NEAR(triangles.result().average_coefficient,
                  clustering_coefficients(g).average_coefficient, 1e-9);
      EXPECT_NEAR(groups.result().modularity, modularity(g, groups.result().community), 1e-6);
      const std::vector<double> expected = pagerank(g, {.tolerance = 1e-10}).rank.to_host();
      const std::vector<double> found = ranks.result().rank.to_host();
      const std::vector<vertex_id> community = groups.result().community.to_host();
      for (vertex_id v = 0; v < expected.size(); ++v) {
        EXPECT_NEAR(found.at(v), expected[v], 1e-5);
        EXPECT_EQ(community.at(v) != no_vertex, g.graph().has_vertex(v));
      }
    }
  }
}

TEST(incremental_on_events, a_source_keeps_its_position) {
  event_graph g(tagged_events(true, 1));
  append(g, {{7, 5000, 0}});
  std::optional<incremental::bfs> search(std::in_place, g.graph(), 7);
  append(g, {{0, 0, 9}});
  EXPECT_EQ(g.reusable_positions().to_host().at(6), 8);
  search.reset();
  EXPECT_EQ(g.reusable_positions().to_host().at(6), 7);
}

}  // namespace
}  // namespace vespid::test
