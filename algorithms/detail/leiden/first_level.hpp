// The level whose nodes are the graph's own vertices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/algorithms/detail/leiden/level.hpp>
#include <vespid/algorithms/detail/leiden/weights.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// An undirected graph is read in place; only its weights, if any, are copied.
inline level borrow_lists(const graph_ref& graph, weight_scale scale) {
  level first{.lists = graph, .totals = measure_lists(graph)};
  if (!scale.use_weights) {
    first.unit = mass{1} << scale.exponent;
    return first;
  }
  first.weights = make_array<mass>(slot_bound(graph));
  for_each_arc(graph, [=, weights = first.weights.data()]
               VESPID_DEVICE(arc a) { weights[a.slot] = scale(graph, a.slot); });
  return first;
}

/// Calls visit(source, target, weight) for each arc of a directed graph made symmetric. Two
/// opposite arcs add their weights.
template <class Visit>
void for_each_symmetric_arc(const graph_ref& graph, weight_scale scale, const Visit& visit) {
  for_each_arc(graph, [=] VESPID_DEVICE(arc a) {
    const mass weight = scale(graph, a.slot);
    if (a.source == a.target) {
      visit(a.source, a.target, weight);
    } else if (const slot_id opposite = graph.find(a.target, a.source); opposite != no_slot) {
      visit(a.source, a.target, weight + scale(graph, opposite));
    } else {
      visit(a.source, a.target, weight);
      visit(a.target, a.source, weight);
    }
  });
}

inline level make_symmetric(const graph_ref& graph, weight_scale scale) {
  auto lengths = make_zeros<std::uint64_t>(graph.id_bound());
  std::uint64_t* const length = lengths.data();
  for_each_symmetric_arc(graph, scale, [=] VESPID_DEVICE(vertex_id source, vertex_id, mass) {
    atomic_add(length[source], 1);
  });

  level first = make_level(lengths);
  const graph_ref lists = first.lists;
  vertex_id* const targets = first.targets.data();
  mass* const weights = first.weights.data();
  for_each_symmetric_arc(
      graph, scale, [=] VESPID_DEVICE(vertex_id source, vertex_id target, mass weight) {
        const slot_id slot = lists.first_slot(source) + atomic_subtract(length[source], 1) - 1;
        targets[slot] = target;
        weights[slot] = weight;
      });
  return first;
}

/// Each node's sum of weights, in which a loop counts twice.
inline device_array<mass> weighted_degrees(const level_ref& first) {
  if (first.weights == nullptr) {
    return tabulate<mass>(first.size(), [first] VESPID_DEVICE(std::size_t i) {
      const auto v = static_cast<vertex_id>(i);
      const bool has_loop = first.lists.find(v, v) != no_slot;
      return first.unit * (mass{first.lists.degree(v)} + (has_loop ? 1 : 0));
    });
  }
  auto degrees = make_zeros<mass>(first.size());
  for_each_arc(first.lists, [first, degree = degrees.data()] VESPID_DEVICE(arc a) {
    atomic_add(degree[a.source], first.weight(a.slot) * (a.source == a.target ? 2 : 1));
  });
  return degrees;
}

/// `degrees` count the arcs in both directions, so what enters a vertex is what does not leave it.
inline volume_array directed_volumes(const graph_ref& graph, weight_scale scale,
                                     device_array<mass> degrees) {
  volume_array volumes{make_array<mass>(graph.id_bound()), std::move(degrees)};
  sum_lists<mass>(
      list_set(graph), [=] VESPID_DEVICE(std::size_t, arc a) { return scale(graph, a.slot); },
      [of = volumes.ref()] VESPID_DEVICE(std::size_t v, mass leaving) {
        const mass degree = of.in[v];
        of.set(v, {2 * leaving, 2 * (degree - leaving)});
      });
  return volumes;
}

inline level first_level(const graph_ref& graph, weight_scale scale) {
  level first = graph.directed() ? make_symmetric(graph, scale) : borrow_lists(graph, scale);
  device_array<mass> degrees = weighted_degrees(first.ref());
  first.volumes = graph.directed() ? directed_volumes(graph, scale, std::move(degrees))
                                   : volume_array{std::move(degrees)};
  return first;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
