// The arcs that a batch changed, in order of source and then target.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/rows.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/portability.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {

/// An arc as one number, which sorts by source and then target.
using arc_key = std::uint64_t;

/// Stands for no arc, and sorts last.
inline constexpr arc_key no_key = ~arc_key{0};

VESPID_HOST_DEVICE inline arc_key key_of(vertex_id source, vertex_id target) {
  return arc_key{source} << 32 | target;
}
VESPID_HOST_DEVICE inline vertex_id source_of(arc_key key) {
  return static_cast<vertex_id>(key >> 32);
}
VESPID_HOST_DEVICE inline vertex_id target_of(arc_key key) { return static_cast<vertex_id>(key); }

struct change_log {
  device_array<arc_key> keys;
  device_array<change_kind> kinds;
  std::size_t count = 0;  ///< The number of changes. The arrays may be longer.
  bool directed = false;  ///< An undirected graph's log has both arcs of each edge.
  /// For each change and each value of `layout`, the old bits and then the new.
  device_array<std::uint64_t> values;
  value_layout layout;
};

}  // namespace vespid::detail
