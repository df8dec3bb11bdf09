// A graph as it is and as it was before a step, read from its lists and the step's sorted arcs.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// How many arcs join two vertices. An undirected edge is two.
struct link {
  std::uint8_t before = 0;
  std::uint8_t after = 0;

  [[nodiscard]] VESPID_DEVICE bool changed() const { return before != after; }
  VESPID_DEVICE link operator+(link other) const {
    return {static_cast<std::uint8_t>(before + other.before),
            static_cast<std::uint8_t>(after + other.after)};
  }
};

struct history {
  graph_ref graph;
  graph_step step;

  /// The number of the step's arcs that come before the arc from `source` to `target`.
  [[nodiscard]] VESPID_DEVICE std::size_t place_of(vertex_id source, vertex_id target) const {
    const arc_key key = key_of(source, target);
    return partition_point(std::size_t{0}, step.arcs,
                           [&](std::size_t i) { return step.keys[i] < key; });
  }

  [[nodiscard]] VESPID_DEVICE change_kind kind_of(vertex_id source, vertex_id target) const {
    const std::size_t i = place_of(source, target);
    const bool found = i < step.arcs && step.keys[i] == key_of(source, target);
    return found ? step.kinds[i] : change_kind::none;
  }

  /// The link between u and v, where `kind` is the change to the arc from u to v.
  [[nodiscard]] VESPID_DEVICE link between(vertex_id u, vertex_id v, change_kind kind) const {
    const link forward = one_way(u, v, kind);
    return forward + (graph.directed() ? one_way(v, u, kind_of(v, u)) : forward);
  }
  [[nodiscard]] VESPID_DEVICE link between(vertex_id u, vertex_id v) const {
    return between(u, v, kind_of(u, v));
  }

  [[nodiscard]] VESPID_DEVICE link one_way(vertex_id u, vertex_id v, change_kind kind) const {
    if (kind == change_kind::inserted) return {0, 1};
    if (kind == change_kind::erased) return {1, 0};
    return graph.find(u, v) == no_slot ? link{0, 0} : link{1, 1};
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
