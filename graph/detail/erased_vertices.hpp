// Erasing vertices and bringing them back. A bit for each vertex says that it is erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <vespid/graph/changes.hpp>
#include <vespid/graph/detail/batch_view.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/graph/detail/vertex_set.hpp>
#include <vespid/graph/errors.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

inline vertex_id count_members(const vertex_set& set) {
  return reduce(set.words.size(), vertex_id{0},
                [word = set.words.data()]
                VESPID_DEVICE(std::size_t i) { return count_bits(word[i]); });
}

/// A copy of `set` with room for at least the vertices below `bound`.
inline vertex_set widened(const vertex_set& set, vertex_id bound) {
  bound = maximum{}(bound, set.bound);
  vertex_set wider{make_zeros<std::uint32_t>(divide_up(bound, 32U)), bound};
  runtime_of(this_device())
      .copy(wider.words.data(), set.words.data(), set.words.size() * sizeof(std::uint32_t));
  return wider;
}

/// The union of `set` and `vertices`. Throws invalid_input if one of `vertices` is not below
/// `bound`.
inline vertex_set with_vertices(const vertex_set& set, std::span<const vertex_id> vertices,
                                vertex_id bound) {
  const vertex_id* const vertex = vertices.data();
  const vertex_id greatest = reduce(
      vertices.size(), vertex_id{0}, [=] VESPID_DEVICE(std::size_t i) { return vertex[i]; },
      maximum{});
  if (greatest >= bound) refuse_to_erase(greatest, bound);
  vertex_set larger = widened(set, bound);
  std::uint32_t* const words = larger.words.data();
  for_each(vertices.size(), [=] VESPID_DEVICE(std::size_t i) {
    atomic_or(words[vertex[i] / 32], 1U << vertex[i] % 32);
  });
  return larger;
}

/// Takes the ends of the batch's insertions out of `set`, and returns how many were in it. `count`
/// points at a zero on the device.
inline vertex_id revive_vertices(vertex_set& set, const batch_view& batch, vertex_id* count) {
  for_each(batch.count,
           [=, words = set.words.data(), bound = set.bound] VESPID_DEVICE(std::size_t i) {
             if (!batch.inserts(i)) return;
             for (const vertex_id v : {batch.sources[i], batch.targets[i]}) {
               const std::uint32_t bit = 1U << v % 32;
               if (v >= bound || (atomic_load(words[v / 32]) & bit) == 0) continue;
               if ((atomic_and(words[v / 32], ~bit) & bit) != 0) add_together(*count, 1);
             }
           });
  return read_back(count);
}

/// Counts the edges that have an end in `set`, and writes them out unless the arrays are null.
inline std::size_t gather_edges(const graph_ref& graph, vertex_set_view set, vertex_id* sources,
                                vertex_id* targets) {
  auto counter = make_zeros<std::size_t>(1);
  std::size_t* const count = counter.data();
  const auto emit = [=] VESPID_DEVICE(vertex_id source, vertex_id target) {
    const std::size_t place = add_together(*count, 1);
    if (sources == nullptr) return;
    sources[place] = source;
    targets[place] = target;
  };
  const auto is_member = [=] VESPID_DEVICE(vertex_id v) { return set.contains(v); };

  for_each_arc(graph, is_member, [=] VESPID_DEVICE(arc a) {
    if (graph.directed() || a.source <= a.target || !set.contains(a.target)) {
      emit(a.source, a.target);
    }
  });
  if (graph.directed() && graph.has_in_edges()) {
    for_each_arc(graph.reversed(), is_member, [=] VESPID_DEVICE(arc a) {
      if (!set.contains(a.target)) emit(a.target, a.source);
    });
  } else if (graph.directed()) {
    for_each_arc(graph, [=] VESPID_DEVICE(arc a) {
      if (set.contains(a.target) && !set.contains(a.source)) emit(a.source, a.target);
    });
  }
  return read_back(count);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
