#include <vespid/algorithms/leiden.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <future>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include <vespid/algorithms/modularity.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/error.hpp>

#include "test_device.hpp"

namespace vespid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double infinity = std::numeric_limits<double>::infinity();

struct edge {
  vertex_id u;
  vertex_id v;
  double weight = 1;
};

using edges = std::vector<edge>;
using labels = std::vector<vertex_id>;

graph make_graph(const edges& all, const graph_options& options = {.device = test::test_device()}) {
  edge_list list{.duplicates = on_duplicate::least};
  auto& weights = list.weights.emplace<std::vector<double>>();
  for (const auto& [u, v, weight] : all) {
    list.sources.push_back(u);
    list.targets.push_back(v);
    weights.push_back(weight);
  }
  if (std::ranges::all_of(weights, [](double weight) { return weight == 1; })) list.weights = {};
  return graph(list, options);
}

graph make_directed(const edges& all) {
  return make_graph(all, {.directed = true, .device = test::test_device()});
}

labels communities_of(const graph& g, const leiden_options& options = {}) {
  return leiden(g, options).community.to_host();
}

/// From the definition, in floating point.
double modularity_of(const edges& all, const labels& community, double resolution) {
  std::map<std::pair<vertex_id, vertex_id>, double> simple;
  for (const auto& [u, v, weight] : all) {
    double& kept = simple.try_emplace(std::minmax(u, v), weight).first->second;
    kept = std::min(kept, weight);
  }
  double total = 0;
  double inside = 0;
  std::vector<double> degrees(community.size());
  for (const auto& [ends, weight] : simple) {
    total += weight;
    if (community[ends.first] == community[ends.second]) inside += weight;
    degrees[community[ends.first]] += weight;
    degrees[community[ends.second]] += weight;
  }
  double result = inside / total;
  for (const double degree : degrees) result -= resolution * std::pow(degree / (2 * total), 2);
  return result;
}

/// Leicht and Newman's, from the definition. No arc may repeat.
double directed_modularity_of(const edges& arcs, const labels& community, double resolution) {
  double total = 0;
  double inside = 0;
  std::vector<double> leaving(community.size());
  std::vector<double> entering(community.size());
  for (const auto& [u, v, weight] : arcs) {
    total += weight;
    if (community[u] == community[v]) inside += weight;
    leaving[community[u]] += weight;
    entering[community[v]] += weight;
  }
  const double pairs = std::inner_product(leaving.begin(), leaving.end(), entering.begin(), 0.0);
  return (inside - resolution * pairs / total) / total;
}

/// The connected parts of each community, numbered in the order of their smallest members.
labels connected_parts(const edges& all, const labels& community) {
  boost::disjoint_sets_with_storage<> sets(community.size());
  for (const edge& e : all) {
    if (community[e.u] == community[e.v]) sets.union_set(e.u, e.v);
  }
  std::map<std::size_t, vertex_id> numbers;
  labels parts;
  for (vertex_id v = 0; v < community.size(); ++v) {
    parts.push_back(numbers.try_emplace(sets.find_set(v), numbers.size()).first->second);
  }
  return parts;
}

/// Clusters the edges, and checks all that every result promises.
leiden_result checked_leiden(const edges& all, const leiden_options& options = {}) {
  leiden_result result = leiden(make_graph(all), options);
  const labels community = result.community.to_host();
  EXPECT_EQ(community, connected_parts(all, community));
  EXPECT_EQ(result.count, std::ranges::max(community) + 1);
  EXPECT_NEAR(result.modularity, modularity_of(all, community, options.resolution), 1e-9);
  return result;
}

leiden_result checked_directed_leiden(const edges& arcs, const leiden_options& options = {}) {
  leiden_result result = leiden(make_directed(arcs), options);
  const labels community = result.community.to_host();
  EXPECT_EQ(community, connected_parts(arcs, community));
  EXPECT_NEAR(result.modularity, directed_modularity_of(arcs, community, options.resolution), 1e-9);
  return result;
}

labels checked_communities(const edges& all, const leiden_options& options = {}) {
  return checked_leiden(all, options).community.to_host();
}

edges two_triangles() { return {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {3, 4}, {4, 5}, {3, 5}}; }

edges cycle(vertex_id length) {
  edges all;
  for (vertex_id v = 0; v < length; ++v) all.push_back({v, (v + 1) % length});
  return all;
}

void add_clique(edges& all, vertex_id first, vertex_id size, double weight = 1) {
  for (vertex_id u = first; u < first + size; ++u) {
    for (vertex_id v = first; v < u; ++v) all.push_back({u, v, weight});
  }
}

/// With loops, repeats, and far more edges at the small ids. The same with any standard library.
edges skewed_edges(vertex_id vertices, std::size_t count, bool weighted, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto below = [&](vertex_id bound) { return static_cast<vertex_id>(random() % bound); };
  edges all(count);
  for (edge& e : all) {
    e = {below((vertices >> below(detail::bit_width(vertices))) + 1), below(vertices),
         weighted ? (1 + below(1000)) / 7.0 : 1};
  }
  return all;
}

/// No pair repeats, and about a third of the arcs have an opposite of another weight.
edges skewed_arcs(vertex_id vertices, std::size_t count, bool weighted, std::uint64_t seed) {
  std::map<std::pair<vertex_id, vertex_id>, double> distinct;
  for (const auto& [u, v, weight] : skewed_edges(vertices, count, weighted, seed)) {
    distinct[{u, v}] = weight;
    if ((u + v) % 3 == 0) distinct[{v, u}] = weighted ? weight / 3 : 1;
  }
  edges arcs;
  for (const auto& [ends, weight] : distinct) arcs.push_back({ends.first, ends.second, weight});
  return arcs;
}

/// Has lists of every kind that Leiden tells apart, from single arcs to hubs.
edges mixed_edges(bool weighted) { return skewed_edges(3000, 14'000, weighted, 1); }

TEST(leiden, labels_have_no_gaps_and_the_modularity_is_theirs) {
  const leiden_result result = checked_leiden(two_triangles());
  EXPECT_THAT(result.community.to_host(), ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_NEAR(result.modularity, 5.0 / 14, 1e-15);
}

TEST(leiden, without_edges_each_vertex_is_a_community) {
  for (const vertex_id count : {0, 1, 3}) {
    for (const bool directed : {false, true}) {
      const leiden_result result = leiden(graph({.directed = directed,
                                                 .weights = weight_type::float32,
                                                 .num_vertices = count,
                                                 .device = test::test_device()}));
      labels expected(count);
      std::iota(expected.begin(), expected.end(), 0);
      EXPECT_EQ(result.community.to_host(), expected);
      EXPECT_EQ(result.count, count);
      EXPECT_EQ(result.modularity, 0);
    }
  }
}

TEST(leiden, a_loop_counts_twice_in_its_degree) {
  EXPECT_DOUBLE_EQ(checked_leiden({{0, 0}, {1, 1}}).modularity, 0.5);
  EXPECT_DOUBLE_EQ(checked_leiden({{0, 0, 3}}).modularity, 0);
  EXPECT_THAT(checked_communities({{0, 0, 0.4}, {1, 1, 0.4}, {0, 1}}), ElementsAre(0, 0));
  EXPECT_THAT(checked_communities({{0, 0, 0.6}, {1, 1, 0.6}, {0, 1}}), ElementsAre(0, 1));
}

TEST(leiden, erased_vertices_are_passed_over) {
  graph g = make_graph({{0, 0}, {0, 1}, {0, 2}, {0, 3}, {1, 2}});
  g.erase_vertices(labels{0});
  const leiden_result result = leiden(g);
  EXPECT_THAT(result.community.to_host(), ElementsAre(no_vertex, 0, 0, 1));
  EXPECT_EQ(result.count, 2U);
}

TEST(leiden, weights_decide_unless_they_are_ignored) {
  edges all = two_triangles();
  all[3].weight = 10;
  EXPECT_THAT(checked_communities(all), ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_THAT(communities_of(make_graph(all), {.use_weights = false}),
              ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_THAT(communities_of(make_graph(
                  all, {.weights = weight_type::float32, .device = test::test_device()})),
              ElementsAre(0, 0, 1, 1, 2, 2));
}

TEST(leiden, the_unit_of_the_weights_does_not_matter) {
  for (const double unit : {std::numeric_limits<double>::denorm_min(), 1e-300, 0.1, 1e300,
                            std::numeric_limits<double>::max()}) {
    edges all = two_triangles();
    for (edge& e : all) e.weight = unit;
    const leiden_result result = leiden(make_graph(all));
    EXPECT_EQ(result.count, 2U) << unit;
    EXPECT_NEAR(result.modularity, 5.0 / 14, 1e-15) << unit;
  }
}

TEST(leiden, the_lightest_edge_joins_its_ends_but_one_of_no_weight_does_not) {
  EXPECT_THAT(checked_communities({{0, 1, 1e100}, {2, 3, 1e-100}, {4, 5, 0}}),
              ElementsAre(0, 0, 1, 1, 2, 3));
  EXPECT_EQ(leiden(make_graph({{0, 1, 0}, {1, 2, -0.0}})).modularity, 0);
}

TEST(leiden, refuses_negative_and_infinite_weights_by_naming_the_edge) {
  const graph negative = make_graph({{0, 1, 2}, {0, 2, 3}, {2, 1, -2}, {1, 3, 1}});
  EXPECT_THAT([&] { leiden(negative); },
              ThrowsMessage<invalid_input>(HasSubstr("from 1 to 2 has the weight -2")));
  EXPECT_NO_THROW(leiden(negative, {.use_weights = false}));
  EXPECT_THAT([] { leiden(make_graph({{0, 1, infinity}})); },
              ThrowsMessage<invalid_input>(HasSubstr("the weight inf")));
}

TEST(leiden, refuses_bad_options) {
  const graph g = make_graph(two_triangles());
  for (const double resolution : {-1.0, infinity, std::nan("")}) {
    EXPECT_THAT([&] { leiden(g, {.resolution = resolution}); },
                ThrowsMessage<invalid_input>(HasSubstr("resolution")));
  }
  EXPECT_THAT([&] { leiden(g, {.max_iterations = 0}); },
              ThrowsMessage<invalid_input>(HasSubstr("max_iterations")));
}

TEST(leiden, resolution_runs_from_components_to_single_vertices) {
  const edges all = skewed_edges(200, 250, true, 2);
  const labels whole = checked_communities(all, {.resolution = 0});
  EXPECT_EQ(whole, connected_parts(all, labels(whole.size(), 0)));
  EXPECT_LT(checked_leiden(all, {.resolution = 0.5}).count,
            checked_leiden(all, {.resolution = 5}).count);
  for (const double resolution : {1e9, std::numeric_limits<double>::max()}) {
    EXPECT_EQ(leiden(make_graph(all), {.resolution = resolution}).count, whole.size());
  }
}

TEST(leiden, finds_the_cliques_of_a_ring) {
  constexpr vertex_id cliques = 12;
  constexpr vertex_id size = 10;
  edges all;
  labels expected;
  for (vertex_id clique = 0; clique < cliques; ++clique) {
    add_clique(all, clique * size, size);
    all.push_back({clique * size, (clique + 1) % cliques * size + 1});
    expected.insert(expected.end(), size, clique);
  }
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    EXPECT_EQ(checked_communities(all, {.seed = seed, .max_iterations = 1}), expected);
  }
}

// The best cut of a cycle of n is into sqrt(n) equal paths.
TEST(leiden, comes_close_to_the_best_modularity_of_a_cycle) {
  EXPECT_GT(checked_leiden(cycle(900)).modularity, 1 - 2.0 / 30 - 0.002);
}

TEST(leiden, random_graphs_get_connected_communities) {
  for (std::uint64_t seed = 0; seed < (test::runs_slowly() ? 6 : 40); ++seed) {
    SCOPED_TRACE(seed);
    const auto vertices = static_cast<vertex_id>(2 + seed * 37 % 300);
    checked_leiden(skewed_edges(vertices, vertices * (1 + seed % 5), seed % 2 == 0, seed),
                   {.resolution = 0.5 + static_cast<double>(seed % 3) / 2, .seed = seed});
  }
}

TEST(leiden, iterations_only_improve_and_end_by_themselves) {
  const edges all = skewed_edges(300, 900, false, 3);
  const leiden_result stable = checked_leiden(all);
  ASSERT_GT(stable.iterations, 2U);
  ASSERT_LT(stable.iterations, 50U);
  const leiden_result one = checked_leiden(all, {.max_iterations = 1});
  const leiden_result two = checked_leiden(all, {.max_iterations = 2});
  EXPECT_EQ(one.iterations, 1U);
  EXPECT_EQ(two.iterations, 2U);
  EXPECT_LT(one.modularity, two.modularity);
  EXPECT_LE(two.modularity, stable.modularity);
}

TEST(leiden, in_a_stable_result_no_vertex_gains_by_moving) {
  for (std::uint64_t seed = 0; seed < (test::runs_slowly() ? 1 : 8); ++seed) {
    SCOPED_TRACE(seed);
    const edges all = skewed_edges(150, 500, true, seed);
    const leiden_result found = checked_leiden(all, {.seed = seed});
    labels community = found.community.to_host();
    std::set<std::pair<vertex_id, vertex_id>> moves;
    for (const edge& e : all) moves.insert({{e.u, community[e.v]}, {e.v, community[e.u]}});
    for (const auto& [v, to] : moves) {
      const vertex_id from = std::exchange(community[v], to);
      EXPECT_LE(modularity_of(all, community, 1), found.modularity + 1e-6) << v;
      community[v] = from;
    }
  }
}

// The heavy loop makes every gain so small that whole iterations soon give way to those that
// revisit only what has changed.
TEST(leiden, revisiting_what_changed_keeps_communities_connected_and_gains) {
  constexpr double heavy = 1e6;
  edges all = skewed_edges(600, 3000, false, 7);
  all.push_back({601, 601, heavy});
  int revisits_that_gained = 0;
  for (std::uint64_t seed = 0; seed < 10 && revisits_that_gained == 0; ++seed) {
    const auto after = [&](std::uint32_t most) {
      return checked_leiden(all, {.resolution = heavy / 3000, .seed = seed, .max_iterations = most})
          .modularity;
    };
    const double third = after(3);
    if (third - after(2) < 1e-5 && after(100) > third) ++revisits_that_gained;
  }
  EXPECT_GT(revisits_that_gained, 0);
}

// Vertex 0 is joined lightly to all leaves of two stars, whose leaves alternate in its list. Its
// last edge makes the odd star the better one, so a tally that loses or repeats an arc goes wrong.
TEST(leiden, a_vertex_of_any_degree_weighs_all_of_its_edges) {
  for (const vertex_id degree : {4, 8, 10, 32, 34, 128, 130, 336, 338, 384, 386, 4500}) {
    edges all;
    for (vertex_id leaf = 1; leaf <= degree; ++leaf) {
      all.push_back({0, leaf, leaf == degree - 1 ? 1.1 : 1});
      all.push_back({leaf, degree + 1 + leaf % 2, 1000});
    }
    const labels community = checked_communities(all, {.max_iterations = 2});
    EXPECT_EQ(community[0], community[1]) << degree;
    EXPECT_NE(community[0], community[2]) << degree;
  }
}

TEST(leiden, a_star_is_one_community) {
  edges all;
  for (vertex_id leaf = 0; leaf < 5000; ++leaf) all.push_back({leaf, 5000});
  EXPECT_EQ(checked_leiden(all).count, 1U);
}

TEST(leiden, a_directed_star_is_one_community_though_every_division_ties) {
  for (const vertex_id leaves : {1, 2, 49, 400}) {
    edges outward;
    edges inward;
    for (vertex_id leaf = 1; leaf <= leaves; ++leaf) {
      outward.push_back({0, leaf, leaf / 7.0});
      inward.push_back({leaf, 0});
    }
    EXPECT_EQ(checked_directed_leiden(outward).count, 1U) << leaves;
    EXPECT_EQ(checked_directed_leiden(inward).count, 1U) << leaves;
  }
}

TEST(leiden, opposite_arcs_keep_both_weights) {
  const edges arcs{{0, 1, 100}, {1, 0, 1}, {2, 3, 100}, {3, 2, 1}, {1, 2, 5}, {3, 0, 5}};
  const leiden_result result = checked_directed_leiden(arcs);
  EXPECT_THAT(result.community.to_host(), ElementsAre(0, 0, 1, 1));
  EXPECT_NEAR(result.modularity, 0.4528, 1e-4);
  EXPECT_NEAR(modularity(make_directed(arcs), labels{0, 1, 1, 0}), -0.4528, 1e-4);
  EXPECT_THAT(checked_directed_leiden({{0, 1, 0}, {1, 0, 2}, {2, 3, 1}}).community.to_host(),
              ElementsAre(0, 0, 1, 1));
}

// NetworkX 3.6 and igraph 1.0 both give these values.
TEST(leiden, directed_modularity_is_that_of_networkx_and_igraph) {
  const graph g = make_directed(
      {{0, 0, 3}, {0, 1, 4}, {1, 0, 1}, {1, 2, 2}, {0, 2, 6}, {2, 3, 1}, {4, 3, 5}, {4, 4, 0.5}});
  const labels halves{0, 0, 0, 3, 3};
  EXPECT_NEAR(modularity(g, halves), 0.3476543209877, 1e-12);
  EXPECT_NEAR(modularity(g, halves, {.resolution = 2.5}), -0.5641975308642, 1e-12);
  EXPECT_NEAR(modularity(g, halves, {.use_weights = false}), 0.3125, 1e-12);
  EXPECT_NEAR(modularity(g, labels{0, 1, 2, 3, 4}), 0.007901234567901, 1e-12);
}

// Vertex 4 sends an arc to each of two pairs, and the heavier to the pair that gets most weight
// anyway. With directions ignored the two pairs' volumes are equal, and that arc would win.
TEST(leiden, an_arc_counts_for_less_where_many_enter) {
  const edges arcs{{0, 1, 20}, {1, 0, 20},  {2, 3, 20}, {3, 2, 20},
                   {2, 0, 15}, {4, 0, 1.1}, {4, 2, 1}};
  EXPECT_THAT(checked_directed_leiden(arcs).community.to_host(), ElementsAre(0, 0, 1, 1, 1));
  const edges sums{{0, 1, 40}, {2, 3, 40}, {2, 0, 15}, {4, 0, 1.1}, {4, 2, 1}};
  EXPECT_THAT(checked_communities(sums), ElementsAre(0, 0, 1, 1, 0));
}

TEST(leiden, no_merger_improves_the_communities_of_random_directed_graphs) {
  for (std::uint64_t seed = 0; seed < (test::runs_slowly() ? 4 : 30); ++seed) {
    SCOPED_TRACE(seed);
    const auto vertices = static_cast<vertex_id>(5 + seed * 37 % 100);
    const edges arcs = skewed_arcs(vertices, vertices * (1 + seed % 5), seed % 2 == 0, seed);
    const double resolution = 0.5 + static_cast<double>(seed % 3) / 2;
    const leiden_result found =
        checked_directed_leiden(arcs, {.resolution = resolution, .seed = seed});
    const labels community = found.community.to_host();
    std::set<std::pair<vertex_id, vertex_id>> adjacent;
    for (const edge& e : arcs) adjacent.insert(std::minmax(community[e.u], community[e.v]));
    for (const auto& [first, second] : adjacent) {
      labels merged = community;
      std::ranges::replace(merged, first, second);
      EXPECT_LE(directed_modularity_of(arcs, merged, resolution), found.modularity + 1e-9);
    }
  }
}

TEST(leiden, a_directed_graph_gets_one_result_whatever_the_device_and_its_past) {
  const edges arcs = skewed_arcs(3000, 10'000, true, 6);
  const leiden_options options{.max_iterations = 1};
  const leiden_result fresh = checked_directed_leiden(arcs, options);
  std::uint64_t fingerprint = 0;
  for (const vertex_id label : fresh.community.to_host()) {
    fingerprint = detail::mix(fingerprint + label);
  }
  EXPECT_EQ(fingerprint, 4514480124878843359U);

  graph changed =
      make_graph(arcs, {.directed = true, .in_edges = true, .device = test::test_device()});
  const vertex_id extra = changed.id_bound();
  labels sources(extra);
  std::iota(sources.begin(), sources.end(), 0);
  changed.insert_edges(sources, labels(extra, extra));
  changed.erase_vertices(labels{extra});
  const leiden_result later = leiden(changed, options);
  const labels community = later.community.to_host();
  EXPECT_EQ(community.back(), no_vertex);
  EXPECT_EQ(labels(community.begin(), community.end() - 1), fresh.community.to_host());
  EXPECT_EQ(later.modularity, fresh.modularity);
}

TEST(leiden, one_seed_gives_one_result_and_others_differ) {
  const graph g = make_graph(cycle(6));
  const labels first = communities_of(g, {.seed = 7});
  bool seed_matters = false;
  for (std::uint64_t run = 0; run < 20; ++run) {
    EXPECT_EQ(communities_of(g, {.seed = 7}), first);
    seed_matters = seed_matters || communities_of(g, {.seed = run}) != first;
  }
  EXPECT_TRUE(seed_matters);
}

TEST(leiden, the_result_does_not_depend_on_how_the_graph_came_about) {
  const edges all = skewed_edges(200, 800, true, 5);
  graph changed = make_graph(all);
  const vertex_id extra = changed.id_bound();
  labels sources(extra);
  std::iota(sources.begin(), sources.end(), 0);
  changed.insert_edges(sources, labels(extra, extra));
  changed.erase_edges(sources, labels(extra, extra));
  EXPECT_EQ(
      communities_of(changed),
      communities_of(make_graph(all, {.num_vertices = extra + 1, .device = test::test_device()})));
}

TEST(leiden, agrees_with_one_cpu_thread_to_the_last_bit) {
  const edges all = mixed_edges(true);
  const leiden_options options{.max_iterations = 2};
  const leiden_result here = checked_leiden(all, options);
  const leiden_result serial = std::async(std::launch::async, [&] {
                                 set_cpu_threads(1);
                                 return leiden(make_graph(all, {.device = device::cpu()}), options);
                               }).get();
  EXPECT_EQ(here.community.to_host(), serial.community.to_host());
  EXPECT_EQ(here.modularity, serial.modularity);
}

// Emulated warps and the plain CPU never share a process, so they can meet only in a constant. It
// changes with any of the tuning values that shape the result.
TEST(leiden, every_back_end_gives_the_same_labels) {
  std::uint64_t fingerprint = 0;
  for (const vertex_id label : checked_communities(mixed_edges(false), {.max_iterations = 1})) {
    fingerprint = detail::mix(fingerprint + label);
  }
  EXPECT_EQ(fingerprint, 12271380146391089910U);
}

TEST(leiden, a_lack_of_memory_at_any_point_is_reported) {
  const graph g = make_graph({{0, 1, 2}, {1, 2, 1}, {2, 3, 2}});
  labels community;
  for (std::int64_t successes = 0; community.empty(); ++successes) {
    detail::fail_allocations_after(successes);
    try {
      community = communities_of(g, {.max_iterations = 1});
      EXPECT_GT(successes, 0);
    } catch (const out_of_memory&) {
      community.clear();
    }
    detail::fail_allocations_after(-1);
  }
  EXPECT_THAT(community, ElementsAre(0, 0, 1, 1));
}

}  // namespace
}  // namespace vespid
