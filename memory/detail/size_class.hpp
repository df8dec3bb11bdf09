// How a heap is measured, and the sizes in which it hands out blocks.
//
// A heap is cut into chunks of 8 KiB. A slab is one chunk split into equal pages, or a run of
// adjacent chunks that is one page. There are four classes to each doubling of the size.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

/// Where a block starts, in units.
using block_id = std::uint32_t;
using chunk_id = std::uint32_t;
inline constexpr block_id no_block = ~block_id{0};
inline constexpr chunk_id no_chunk = ~chunk_id{0};

inline constexpr std::uint32_t unit_bytes = 16;
inline constexpr std::uint32_t chunk_units = 512;
inline constexpr std::uint32_t chunk_bytes = chunk_units * unit_bytes;
/// The entries of a queue that one chunk holds.
inline constexpr std::uint32_t chunk_words = chunk_bytes / sizeof(std::uint32_t);
/// The size classes whose slab is a single chunk.
inline constexpr std::uint32_t page_classes = 27;
inline constexpr std::uint32_t max_chunks = no_block / chunk_units;

inline namespace VESPID_BACKEND {

class size_class {
 public:
  VESPID_HOST_DEVICE explicit size_class(std::uint32_t index) : index_(index) {}

  /// The smallest class that holds `units`, which is not 0.
  VESPID_HOST_DEVICE static size_class holding(std::uint32_t units) {
    if (units <= exact_classes) return size_class(units - 1);
    if (units <= chunk_units) return size_class(whole_chunk + 1 - step_below(chunk_units / units));
    return size_class(whole_chunk + step_below((units - 1) / chunk_units));
  }

  /// The number of classes whose slabs fit in a heap of `chunks`; never less than the page classes.
  static std::uint32_t count_within(std::uint32_t chunks) {
    return whole_chunk + step_below(chunks > 0 ? chunks : 1);
  }

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t index() const { return index_; }

  /// The number of chunks in a slab of this class.
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t chunks() const {
    return index_ <= whole_chunk ? 1 : at_step(index_ + 1 - whole_chunk);
  }

  /// The number of pages in a slab of this class.
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t pages() const {
    if (index_ < exact_classes) return chunk_units / (index_ + 1);
    return index_ < whole_chunk ? at_step(whole_chunk + 1 - index_) : 1;
  }

  /// The size of a page of this class.
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t units() const {
    return index_ < exact_classes ? index_ + 1 : chunks() * chunk_units / pages();
  }

 private:
  static constexpr std::uint32_t exact_classes = 8;
  static constexpr std::uint32_t whole_chunk = page_classes - 1;

  // The ladder 1, 2, ..., 8, 10, 12, 14, 16, 20, ... counts the pages to a chunk for small blocks,
  // and the chunks to a page for large ones.

  VESPID_HOST_DEVICE static std::uint32_t at_step(std::uint32_t step) {
    return step < 8 ? step : (4 + step % 4) << (step / 4 - 1);
  }

  /// The ladder's last step that is at most `value`.
  VESPID_HOST_DEVICE static std::uint32_t step_below(std::uint32_t value) {
    const unsigned dropped_bits = value < 8 ? 0 : bit_width(value) - 3;
    return 4 * dropped_bits + (value >> dropped_bits);
  }

  std::uint32_t index_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
