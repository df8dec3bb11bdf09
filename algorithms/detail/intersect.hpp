// Sums over the neighbours that pairs of vertices have in common. Each neighbour in the shorter
// list is sought in the longer list, so a pair costs its lesser degree times the logarithm of its
// greater.
#pragma once

#include <cstddef>
#include <span>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/arc.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {

struct vertex_pair {
  vertex_id first;
  vertex_id second;
};

inline namespace VESPID_BACKEND {

struct pairs_in_arrays {
  const vertex_id* first;
  const vertex_id* second;

  VESPID_DEVICE vertex_pair operator()(std::size_t i) const { return {first[i], second[i]}; }
};

/// A caller's pairs, on the device. Throws invalid_input unless all ids are vertices of the graph.
inline pairs_in_arrays checked_pairs(const graph_ref& graph, staging& copies,
                                     std::span<const vertex_id> first,
                                     std::span<const vertex_id> second) {
  require_entries("`second`", second.size(), first.size(), "of `first`");
  first = copies.bring(first);
  second = copies.bring(second);
  check_vertices(graph, first, "a pair's");
  check_vertices(graph, second, "a pair's");
  return {first.data(), second.data()};
}

/// The vertex of lesser degree in each pair.
template <class PairAt>
device_array<vertex_id> shorter_of(const graph_ref& graph, std::size_t pairs,
                                   const PairAt& pair_at) {
  return tabulate<vertex_id>(pairs, [=] VESPID_DEVICE(std::size_t i) {
    const vertex_pair pair = pair_at(i);
    return graph.degree(pair.first) <= graph.degree(pair.second) ? pair.first : pair.second;
  });
}

/// As sum_lists, where pair_at(i) is a vertex_pair and value(i, common_neighbor) a T.
template <class T, class Sum = nothing, class PairAt, class Value, class Finish>
Sum sum_common_neighbors(const graph_ref& graph, std::size_t pairs, const PairAt& pair_at,
                         const Value& value, const Finish& finish) {
  const auto shorter = shorter_of(graph, pairs, pair_at);
  return sum_lists<T, Sum>(
      list_set(graph, shorter),
      [=] VESPID_DEVICE(std::size_t i, arc a) -> T {
        const vertex_pair pair = pair_at(i);
        const bool is_first = a.source == pair.first;
        const slot_id other = graph.find(is_first ? pair.second : pair.first, a.target);
        if (other == no_slot) return T{};
        return value(
            i, common_neighbor{a.target, is_first ? a.slot : other, is_first ? other : a.slot});
      },
      finish);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
