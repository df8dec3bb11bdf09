// The small vocabulary that all of the graph's interface shares.
#pragma once

#include <cstdint>

namespace vespid {

/// Vertices are numbered from 0, and their numbers never shift.
using vertex_id = std::uint32_t;

/// Not a vertex: the one 32-bit number that cannot be an id.
inline constexpr vertex_id no_vertex = ~vertex_id{0};

enum class weight_type : std::uint8_t { none, float32, float64 };

/// Which of a vertex's arcs or events. In an undirected graph each of these means all of them.
enum class arc_direction : std::uint8_t { out, in, both };

/// What inserting an edge that is already present does.
enum class on_duplicate : std::uint8_t {
  replace,  ///< The edge takes the new values.
  keep,     ///< The edge keeps the old values.
  sum,      ///< Weights are added, 1 for a row without one. Columns take the new values.
  least,    ///< The edge takes the new values if the new weight is less.
};

enum class update_kind : std::uint8_t { erase, insert };

/// What a batch did to an edge. A `changed` edge stayed, with other values.
enum class change_kind : std::uint8_t { none, inserted, erased, changed };

}  // namespace vespid
