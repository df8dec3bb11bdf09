// What the operators hand to a user's steps.
#pragma once

#include <cstdint>

#include <vespid/graph/graph_ref.hpp>

namespace vespid {

struct arc {
  vertex_id source;
  vertex_id target;
  std::uint32_t index;  ///< The arc's place in its source's list.
  slot_id slot;         ///< Where the arc's weight and columns are.
};

/// A neighbour of both vertices of a pair, with the slots of the two arcs that lead to it.
struct common_neighbor {
  vertex_id vertex;
  slot_id from_first;
  slot_id from_second;
};

}  // namespace vespid
