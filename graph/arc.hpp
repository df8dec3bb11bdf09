// What the operators hand to a user's steps.
#pragma once

#include <cstdint>

#include <vespid/graph/graph_ref.hpp>

namespace vespid {

struct arc {
  vertex_id source;
  vertex_id target;
  std::uint32_t index;  ///< Its place in the source's list.
  slot_id slot;         ///< Where its weight and columns are.
};

/// A vertex, and where the arcs to it from a pair's two vertices are.
struct common_neighbor {
  vertex_id vertex;
  slot_id from_first;
  slot_id from_second;
};

}  // namespace vespid
