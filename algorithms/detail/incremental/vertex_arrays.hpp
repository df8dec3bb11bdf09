// Arrays with an entry for each vertex, in a graph that gains vertices.
#pragma once

#include <cstddef>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Gives `array` at least `size` entries. The new ones are `value`.
template <class T>
void lengthen(device_array<T>& array, std::size_t size, T value) {
  if (array.size() >= size) return;
  array = tabulate<T>(size, [value, old = array.data(), old_size = array.size()]
                      VESPID_DEVICE(std::size_t i) { return i < old_size ? old[i] : value; });
}

/// How many vertices scratch space should cover, so that new ones seldom make it grow.
inline vertex_id with_headroom(vertex_id id_bound) {
  return id_bound + minimum{}(id_bound / 16 + 32, no_vertex - id_bound);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
