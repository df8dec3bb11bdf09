// Reading, cutting and copying a graph, and the copies of its lists that it keeps.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <future>

#include <vespid/vespid.hpp>

#include "sample_graphs.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;
using arc_map = std::map<std::pair<vertex_id, vertex_id>, double>;

std::vector<double> weights_of(const weight_array& weights, std::size_t count) {
  if (const auto* wide = std::get_if<device_array<double>>(&weights)) return wide->to_host();
  const auto* narrow = std::get_if<device_array<float>>(&weights);
  const auto values = narrow != nullptr ? narrow->to_host() : std::vector<float>(count, 1);
  return {values.begin(), values.end()};
}

template <class Table>
arc_map rows_of(const Table& table, const ids& original = {}) {
  const ids sources = table.sources.to_host();
  const ids targets = table.targets.to_host();
  const std::vector<double> weights = weights_of(table.weights, sources.size());
  const auto id = [&](vertex_id v) { return original.empty() ? v : original[v]; };
  arc_map rows;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    EXPECT_TRUE(rows.insert({{id(sources[i]), id(targets[i])}, weights[i]}).second);
  }
  return rows;
}

arc_map arcs_if(const sample_graph& sample,
                const std::function<bool(vertex_id, vertex_id, double)>& keeps) {
  arc_map rows;
  for (const vertex_id u : sample.vertices) {
    for (const auto& [v, weight] : sample.arcs[u]) {
      if (keeps(u, v, weight)) rows[{u, v}] = weight;
    }
  }
  return rows;
}

TEST(reading, gives_the_edges_and_degrees_of_vertices) {
  for_each_sample([](const sample_graph& sample) {
    std::vector<double> weight_at(sample.arcs.size());
    std::vector<std::uint32_t> ends_at(sample.arcs.size());
    for (const auto& [ends, weight] : arcs_if(sample, [&](vertex_id u, vertex_id v, double) {
           return sample.g.directed() || u <= v;
         })) {
      for (const vertex_id v : {ends.first, ends.second}) {
        weight_at[v] += weight;
        ++ends_at[v];
      }
    }
    EXPECT_EQ(degrees(sample.g, arc_direction::both).to_host(), ends_at);
    expect_close(weighted_degrees(sample.g, arc_direction::both), weight_at);

    if (sample.vertices.size() < 9) return;
    const ids own{7};
    const arc_map at_vertex = arcs_if(sample, [&](vertex_id u, vertex_id v, double) {
      return u == 7 || (v == 7 && sample.g.directed());
    });
    const edge_table found = edges_at(sample.g, own, arc_direction::both);
    EXPECT_EQ(rows_of(found), at_vertex);
    EXPECT_EQ(rows_of(find_edges(sample.g, found.sources, found.targets)), at_vertex);
    std::set<vertex_id> others;
    for (const auto& [ends, weight] : at_vertex) others.insert(ends.first + ends.second - 7);
    EXPECT_EQ(neighbors(sample.g, own, arc_direction::both).neighbors.to_host(),
              ids(others.begin(), others.end()));
  });
}

TEST(subgraphs, hold_just_the_chosen_vertices_or_edges) {
  for_each_sample([](const sample_graph& sample) {
    ids odd = sample.vertices;
    std::erase_if(odd, [](vertex_id v) { return v % 2 == 0; });
    const arc_map induced = arcs_if(sample, [](auto u, auto v, double) { return u * v % 2 == 1; });
    const subgraph same = induced_subgraph(sample.g, odd);
    same.graph.validate();
    EXPECT_EQ(same.graph.num_vertices(), odd.size());
    EXPECT_EQ(rows_of(same.graph.to_coo()), induced);
    const subgraph dense = induced_subgraph(sample.g, odd, subgraph_ids::from_zero);
    EXPECT_EQ(dense.graph.id_bound(), odd.size());
    EXPECT_EQ(rows_of(dense.graph.to_coo(), dense.vertices.to_host()), induced);

    if (sample.g.weights() == weight_type::none) return;
    std::vector<std::uint8_t> mask;
    for (const auto& [ends, weight] : rows_of(sample.g.to_coo())) {
      if (sample.g.directed() || ends.first <= ends.second) mask.push_back(weight >= 3 ? 1 : 0);
    }
    const arc_map heavy = arcs_if(sample, [](auto, auto, double weight) { return weight >= 3; });
    EXPECT_EQ(rows_of(edge_subgraph(sample.g, mask).graph.to_coo()), heavy);
    const column_filter filter{.column = "weight", .least = 3};
    EXPECT_EQ(rows_of(edges_where(sample.g, {&filter, 1}).graph.to_coo()), heavy);
  });
}

// A triangle with a tail, a loop, and an edge apart.
graph kite(graph_options options = {}) {
  options.directed = true;
  options.device = test_device();
  options.columns = {{.name = "fee", .type = column_type::int32}};
  return graph(edge_batch{.sources = ids{0, 1, 2, 2, 3, 5, 1},
                          .targets = ids{1, 2, 0, 3, 3, 6, 0},
                          .weights = std::vector<float>{1, 2, 3, 4, 5, 6, 7},
                          .columns = {{"fee", std::vector<std::int32_t>{-1, 2, 3, 4, 5, 6, 7}}}},
               options);
}

TEST(subgraphs, that_algorithms_find) {
  const graph g = kite();
  EXPECT_EQ(largest_component(g).vertices.to_host(), (ids{0, 1, 2, 3}));
  EXPECT_EQ(largest_component(g, true).vertices.to_host(), (ids{0, 1, 2}));
  EXPECT_EQ(k_core(g).vertices.to_host(), (ids{0, 1, 2}));
  EXPECT_EQ(k_truss(g, 3).graph.column<std::int32_t>("fee").to_host(), (std::vector{-1, 7, 2, 3}));
  EXPECT_EQ(ego_graph(g, ids{3}, {.direction = arc_direction::in}).vertices.to_host(), (ids{2, 3}));
  EXPECT_EQ(largest_component(graph({.device = test_device()})).graph.num_vertices(), 0U);
}

TEST(copies, change_directions_or_weights) {
  graph g = kite();
  g.erase_vertices(ids{5});
  const graph turned = reversed_graph(g);
  EXPECT_FALSE(turned.has_vertex(5));
  EXPECT_EQ(rows_of(turned.to_coo()).at({3, 2}), 4);
  EXPECT_EQ(rows_of(undirected_graph(g, on_duplicate::sum).to_coo()).at({1, 0}), 8);
  EXPECT_EQ(rows_of(undirected_graph(g, on_duplicate::keep).to_coo()).at({1, 0}), 1);
  EXPECT_THROW(undirected_graph(g), repeated_edge);
  EXPECT_EQ(rows_of(weighted_by(g, "fee").to_coo()).at({0, 1}), -1);
}

TEST(vertex_columns, follow_their_vertices) {
  graph g = kite();
  g.set_vertex_column(ids{6, 2, 1}, {"land", ids{1, 2, 2}},
                      {.type = column_type::category, .categories = {"fr", "ch"}});
  const graph before = g.snapshot();
  const column_filter swiss{.column = "land", .texts = {"ch"}};
  const subgraph part = vertices_where(g, {&swiss, 1}, subgraph_ids::from_zero);
  EXPECT_EQ(part.vertices.to_host(), (ids{1, 2}));
  EXPECT_EQ(part.graph.vertex_column("land").vertices.to_host(), (ids{1, 0}));

  g.erase_vertices(ids{2});
  g.insert_edges(ids{2}, ids{0});
  const graph built = build_graph(export_graph(g), {.device = test_device()});
  EXPECT_EQ(built.vertex_column("land").vertices.to_host(), (ids{6, 1}));
  EXPECT_EQ(built.vertex_column("land").spec, g.vertex_column("land").spec);

  expect_refusal([&] { g.set_vertex_column(ids{1, 1}, {"land", ids{1, 2}}); }, "two values");
  expect_refusal([&] { g.set_vertex_column(ids{9}, {"land", ids{1}}); }, "9 is not a vertex");
  expect_refusal([&] { g.set_vertex_column(ids{1}, {"land", ids{}}); }, "1 vertices but 0 values");
  expect_refusal([&] { g.snapshot().erase_vertex_column("land"); }, "read-only");
  g.erase_vertex_column("land");
  EXPECT_TRUE(g.vertex_columns().empty());
  EXPECT_EQ(before.vertex_column("land").values.to_host<vertex_id>(), (ids{1, 2, 2}));
}

TEST(kept_copies, are_sorted_once_and_go_when_the_graph_changes) {
  const std::vector<std::function<void(graph&)>> changes_to_try{
      [](graph& g) { g.insert_edges(ids{4}, ids{0}); },
      [](graph& g) { g.erase_edges(ids{2}, ids{0}); }, [](graph& g) { g.erase_vertices(ids{1}); },
      [](graph& g) { g.add_vertices(2); }};
  for (const auto& change : changes_to_try) {
    graph g = kite();
    const std::size_t bare = g.memory().held;
    const auto first_list = [&] { return arc_lists(g, arc_direction::in); };
    auto beside = std::async(std::launch::async, first_list);
    first_list();
    beside.get();
    const std::size_t with_copy = g.memory().held;
    EXPECT_GT(with_copy, bare);
    detail::fail_allocations_after(0);
    EXPECT_NO_THROW(first_list());
    detail::fail_allocations_after(-1);
    EXPECT_EQ(g.memory().held, with_copy);

    graph with_in_edges = kite({.in_edges = true});
    change(g);
    change(with_in_edges);
    EXPECT_EQ(weighted_degrees(g, arc_direction::in).to_host(),
              weighted_degrees(with_in_edges, arc_direction::in).to_host());
  }
}

TEST(kept_copies, take_no_room_under_a_limit) {
  const graph g = kite({.max_memory = std::size_t{1} << 30});
  const std::size_t bare = g.memory().held;
  EXPECT_EQ(count_triangles(g), 1U);
  EXPECT_EQ(g.memory().held, bare);
}

TEST(searches, that_are_kept_current_only_follow_the_arcs) {
  const graph g = kite();
  expect_refusal([&] { incremental::bfs(g, 0, {.direction = arc_direction::in}); },
                 "only follows the arcs");
}

}  // namespace
}  // namespace vespid::test
