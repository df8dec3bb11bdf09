// The order in which nodes are visited.
//
// A sweep visits every node once, in 2^bits turns. The ids are cut into runs of that length, and
// each turn takes one node from every run, by a permutation drawn for that run and sweep. So a
// turn needs no list of its nodes, and neighbours seldom share a turn twice.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/level.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// The move that a node would like to make.
struct proposal {
  vertex_id to = no_vertex;
  mass gain = 0;
};

struct turn {
  std::uint64_t seed;  ///< The sweep's seed.
  unsigned bits;
  unsigned number;
  proposal* proposals;  ///< One proposal for each run.

  /// The node that this turn takes from a run. In the last run it may be past the last node.
  [[nodiscard]] VESPID_DEVICE vertex_id node_of(std::size_t run) const {
    const std::uint64_t draw = mix(seed + run);
    const std::uint64_t place = (number * (draw | 1) + (draw >> 32)) & ((1U << bits) - 1);
    return static_cast<vertex_id>(run << bits | place);
  }

  /// The proposal of `v`, which must be in this turn.
  [[nodiscard]] VESPID_DEVICE proposal& proposal_of(vertex_id v) const {
    return proposals[v >> bits];
  }

  /// Where any node proposes to go in this turn, or no_vertex.
  [[nodiscard]] VESPID_DEVICE vertex_id destination(vertex_id v) const {
    return node_of(v >> bits) == v ? proposal_of(v).to : no_vertex;
  }

  /// Two nodes that each propose the other's label would only swap places, so the smaller stays.
  [[nodiscard]] VESPID_DEVICE bool stays(vertex_id v) const {
    const vertex_id to = destination(v);
    return to == no_vertex || (v < to && destination(to) == v);
  }
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
