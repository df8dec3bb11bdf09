// The pieces for an iteration that revisits only what the last one changed.
//
// A vertex is *disturbed* if enough of its edges have come to lie inside its community, or have
// ceased to. Each disturbed vertex is a piece, and the rest of each community is one piece. The
// second level is then small, whatever the size of the graph.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/partition.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// Not 0 for each vertex that the change from `before` to `after` has disturbed.
inline device_array<std::uint8_t> find_disturbed(const level_ref& vertices, const partition& before,
                                                 const partition& after) {
  auto flags = make_array<std::uint8_t>(vertices.size());
  sum_lists<mass>(
      list_set(vertices.lists),
      [=, was = before.label.data(), is = after.label.data()] VESPID_DEVICE(std::size_t, arc a) {
        const bool differs = (was[a.source] == was[a.target]) != (is[a.source] == is[a.target]);
        return differs ? vertices.weight(a.slot) : 0;
      },
      [=, disturbed = flags.data()] VESPID_DEVICE(std::size_t v, mass changed) {
        disturbed[v] = changed > vertices.volumes[v].mean() / tuning::disturbed_one_in ? 1 : 0;
      });
  return flags;
}

/// Unlike the pieces of refinement, these need not be connected.
inline partition pieces_around(const device_array<std::uint8_t>& disturbed, const level& vertices,
                               const partition& communities) {
  // In a huge graph a community's rest is cut into several pieces, so that their lists stay short
  // enough to index.
  const std::size_t cuts = 1 + vertices.totals.arcs / (longest_list / 2);
  auto smallest_array = make_filled(vertices.size() * cuts, no_vertex);
  const auto smallest_of_rest =
      [cuts, smallest = smallest_array.data(), community = communities.label.data()]
      VESPID_DEVICE(std::size_t v) { return smallest + community[v] * cuts + mix(v) % cuts; };
  const std::uint8_t* const is_disturbed = disturbed.data();
  for_each(vertices.size(), [=] VESPID_DEVICE(std::size_t v) {
    if (is_disturbed[v] == 0) lower_to(*smallest_of_rest(v), static_cast<vertex_id>(v));
  });

  partition pieces = singletons(vertices);
  for_each(vertices.size(), [=, parts = pieces.ref(), volumes = vertices.volumes.view()]
           VESPID_DEVICE(std::size_t i) {
             const auto v = static_cast<vertex_id>(i);
             const vertex_id piece = is_disturbed[v] == 0 ? *smallest_of_rest(v) : v;
             if (piece != v) parts.move(v, volumes[v], piece);
           });
  return pieces;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
