// The graph's layout in memory: a CSR with gaps.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {

/// A block's start counts in units of this many slots, so that 32 bits reach 2^34 slots.
inline constexpr std::uint32_t slots_per_unit = 4;

/// An arc's values are its weight and up to seven columns of the user's.
inline constexpr std::size_t max_value_columns = 8;

/// Where a vertex's sorted list lies. A vertex without arcs has no block, and is all zeros.
struct alignas(8) row_record {
  std::uint32_t block;
  std::uint32_t degree;

  [[nodiscard]] VESPID_HOST_DEVICE std::uint64_t first_slot() const {
    return std::uint64_t{block} * slots_per_unit;
  }
};

/// The values that each arc carries. The weights come first, if there are any.
struct value_layout {
  weight_type weights = weight_type::none;
  std::uint32_t count = 0;
  std::uint32_t widths[max_value_columns] = {};
  std::uint32_t dates = 0;  ///< A bit for each value that is a date.

  /// The bits that a new arc gets where its batch leaves value `c` out: no_date, or zeros.
  [[nodiscard]] VESPID_HOST_DEVICE std::uint64_t blank(std::uint32_t c) const {
    return std::uint64_t{dates >> c & 1U} << 63;
  }
};

/// A value of 4 or 8 bytes, whatever its type.
VESPID_HOST_DEVICE inline std::uint64_t read_bits(const void* column, std::uint32_t width,
                                                  std::uint64_t index) {
  return width == 4 ? static_cast<const std::uint32_t*>(column)[index]
                    : static_cast<const std::uint64_t*>(column)[index];
}

VESPID_HOST_DEVICE inline void write_bits(void* column, std::uint32_t width, std::uint64_t index,
                                          std::uint64_t bits) {
  if (width == 4) {
    static_cast<std::uint32_t*>(column)[index] = static_cast<std::uint32_t>(bits);
  } else {
    static_cast<std::uint64_t*>(column)[index] = bits;
  }
}

struct rows_view {
  const row_record* records = nullptr;
  const vertex_id* targets = nullptr;
  const void* values[max_value_columns] = {};
};

/// A bit for each vertex below `bound`; the others are not in the set.
struct vertex_set_view {
  const std::uint32_t* words = nullptr;
  vertex_id bound = 0;

  [[nodiscard]] VESPID_HOST_DEVICE bool contains(vertex_id v) const {
    return v < bound && (words[v / 32] >> (v % 32) & 1U) != 0;
  }
};

struct graph_view {
  rows_view out;
  rows_view in;  ///< The same as `out` in an undirected graph.
  vertex_set_view erased;
  std::uint64_t arcs = 0;
  vertex_id id_bound = 0;
  weight_type weights = weight_type::none;
  bool directed = false;
  bool has_in_edges = false;
};

}  // namespace vespid::detail
