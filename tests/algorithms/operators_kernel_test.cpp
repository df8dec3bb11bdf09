#include <gtest/gtest.h>

#include <algorithm>

#include <vespid/algorithms/operators.hpp>
#include <vespid/algorithms/traversal.hpp>

#include "sample_graphs.hpp"

namespace vespid::test {
namespace {

using ids = std::vector<vertex_id>;

void check_visits(const sample_graph& sample) {
  ids expected(sample.arcs.size());
  device_array<vertex_id> marks(operator_device(), expected);
  vertex_id* const mark = marks.data();
  for_each_vertex(sample.g, [=] VESPID_DEVICE(vertex_id v) { ++mark[v]; });
  for_each_edge(sample.g, [=] VESPID_DEVICE(arc a) { atomic_add(mark[a.target], a.source + 2); });
  for (const vertex_id u : sample.vertices) {
    ++expected[u];
    for (const auto& [v, weight] : sample.arcs[u]) {
      if (sample.g.directed() || u <= v) expected[v] += u + 2;
    }
  }
  EXPECT_TRUE(marks.to_host() == expected);
}

void check_advance(const sample_graph& sample) {
  ids frontier;
  std::set<vertex_id> expected;
  for (const vertex_id u : sample.vertices) {
    if (u % 3 != 1) continue;
    frontier.push_back(u);
    for (const auto& [v, weight] : sample.arcs[u]) {
      if (v % 2 == 0) expected.insert(v);
    }
  }
  const auto to_even = [] VESPID_DEVICE(arc a) { return a.target % 2 == 0; };
  ids found = advance(sample.g, frontier, to_even).to_host();
  std::sort(found.begin(), found.end());
  EXPECT_TRUE(found == ids(expected.begin(), expected.end()));
  expect_refusal([&] { advance(sample.g, ids{5000}, to_even); }, "5000 is not a vertex");
}

void check_reduction(const sample_graph& sample) {
  std::vector<double> expected(sample.arcs.size(), 1e9);
  for (const vertex_id u : sample.vertices) {
    for (const auto& [v, weight] : sample.arcs[u]) expected[u] = std::min(expected[u], weight - v);
  }
  expect_close(
      reduce_neighbors(
          sample.g, 1e9,
          [ref = sample.g.ref()] VESPID_DEVICE(arc a) { return ref.weight(a.slot) - a.target; },
          [] VESPID_DEVICE(double a, double b) { return a < b ? a : b; }),
      expected);
}

void check_intersection(const sample_graph& sample) {
  ids first;
  ids second;
  std::vector<double> expected;
  for (std::size_t i = 1; i < sample.vertices.size(); ++i) {
    const vertex_id u = first.emplace_back(sample.vertices[i - 1]);
    const vertex_id v = second.emplace_back(sample.vertices[i]);
    double& sum = expected.emplace_back();
    for (const auto& [w, weight] : sample.arcs[u]) {
      if (sample.arcs[v].contains(w)) sum += w * weight + sample.arcs[v].at(w);
    }
  }
  expect_close(
      intersect<double>(sample.g, first, second,
                        [ref = sample.g.ref()] VESPID_DEVICE(std::size_t, common_neighbor c) {
                          return c.vertex * ref.weight(c.from_first) + ref.weight(c.from_second);
                        }),
      expected);
}

// A label is the least weight that the heaviest arc of a path can have, in whole numbers.
struct by_heaviest_arc : least_label_rule<std::uint64_t> {
  graph_ref lists;

  [[nodiscard]] VESPID_DEVICE std::uint64_t extend(std::uint64_t label, slot_id slot) const {
    const auto weight = static_cast<std::uint64_t>(lists.weight(slot));
    return weight < label ? label : weight;
  }
};

void check_traversal(const sample_graph& sample) {
  if (sample.vertices.empty()) return;
  const vertex_id source = sample.vertices[1];
  std::vector<std::uint64_t> expected(sample.arcs.size(), ~std::uint64_t{0});
  expected[source] = 0;
  for (bool falls = true; std::exchange(falls, false);) {
    for (const vertex_id u : sample.vertices) {
      for (const auto& [v, weight] : sample.arcs[u]) {
        const std::uint64_t offer = std::max(expected[v], static_cast<std::uint64_t>(weight));
        falls = falls || offer < expected[u];
        expected[u] = std::min(expected[u], offer);
      }
    }
  }
  const arc_lists backward(sample.g, arc_direction::in);
  auto labels = unreached_labels<std::uint64_t>(sample.g);
  traverse(backward, by_heaviest_arc{{labels.data()}, backward.ref()}, ids{source});
  EXPECT_TRUE(labels.to_host() == expected);
}

TEST(operators, traverse_by_a_rule_of_ones_own) { for_each_sample(check_traversal); }
TEST(operators, visit_each_vertex_and_edge_once) { for_each_sample(check_visits); }
TEST(operators, advance_to_distinct_targets) { for_each_sample(check_advance); }
TEST(operators, reduce_over_neighbors) { for_each_sample(check_reduction); }
TEST(operators, intersect_lists) { for_each_sample(check_intersection); }

#ifdef __CUDACC__
TEST(operators, refuse_a_graph_on_another_device) {
  const sample_graph on_cpu{.g = graph({.device = device::cpu()})};
  expect_refusal([&] { check_visits(on_cpu); }, "compiled for the GPU");
}
#endif

}  // namespace
}  // namespace vespid::test
