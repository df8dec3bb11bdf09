// Arrays with an entry for each vertex, in a graph that gains vertices.
#pragma once

#include <cstddef>
#include <utility>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Gives `array` at least `size` entries. The new ones are `value`. An array that has had to move
/// gets room to spare, so the amortised cost is that of the new entries.
template <class T>
void lengthen(device_array<T>& array, std::size_t size, T value) {
  const std::size_t old_size = array.size();
  if (old_size >= size) return;
  if (array.capacity() < size) {
    auto roomy = make_array<T>(old_size == 0 ? size : size + size / 8);
    runtime_of(this_device()).copy(roomy.data(), array.data(), old_size * sizeof(T));
    array = std::move(roomy);
  }
  array.resize(size);
  for_each(size - old_size, [value, added = array.data() + old_size]
           VESPID_DEVICE(std::size_t i) { added[i] = value; });
}

/// How many vertices scratch space should cover, so that new ones seldom make it grow.
inline vertex_id with_headroom(vertex_id id_bound) {
  return id_bound + minimum{}(id_bound / 16 + 32, no_vertex - id_bound);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
