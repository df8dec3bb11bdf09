// A set of vertices, as a bit for each id, that any number of threads may add to.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A view of the bits; make_marks() gives their storage.
struct vertex_marks {
  std::uint32_t* words;

  static VESPID_HOST_DEVICE std::size_t words_for(vertex_id id_bound) {
    return divide_up(id_bound, 32U);
  }

  /// Marks `v`, and returns whether it was unmarked before.
  VESPID_DEVICE bool mark(vertex_id v) const {
    return (atomic_or(words[v / 32], 1U << v % 32) >> v % 32 & 1U) == 0;
  }
  /// May miss a mark that the same kernel has made.
  [[nodiscard]] VESPID_DEVICE bool contains(vertex_id v) const {
    return (load_cached(words[v / 32]) >> v % 32 & 1U) != 0;
  }
};

inline device_array<std::uint32_t> make_marks(vertex_id id_bound) {
  return make_zeros<std::uint32_t>(vertex_marks::words_for(id_bound));
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
