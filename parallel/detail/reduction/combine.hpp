// Makes one result of a reduction's copies, in a tree whose shape depends only on their number.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Of `count` cells that lie `stride` apart. A batch's loads all start before one is waited for.
template <class Cell, class Combine>
VESPID_DEVICE Cell combine_cells(const Cell* cells, std::uint32_t count, std::size_t stride,
                                 const Combine& combine) {
  constexpr std::uint32_t batch = sizeof(Cell) <= 16 ? 16 : 1;
  Cell total = cells[0];
  for (std::uint32_t first = 1; first < count; first += batch) {
    Cell parts[batch];
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < batch; ++k)
      parts[k] = cells[minimum{}(first + k, count - 1) * stride];
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < batch; ++k) {
      if (first + k < count) total = combine(total, parts[k]);
    }
  }
  return total;
}

template <class Cell>
struct reduction_arrays {
  std::uint64_t* counts;
  Cell* cells;
};

/// `from` has `copies` copies of the cells, and is overwritten. `to` may be the same.
template <class Cell, class Object>
void combine_copies(reduction_arrays<Cell> from, std::size_t copies, const Object& object,
                    reduction_arrays<Cell> to) {
  constexpr std::size_t fan_in = 64;
  const std::size_t cells = std::size_t{object.rows} * object.columns;
  const auto combine = object.combine;
  do {
    const std::size_t fewer = divide_up(copies, fan_in);
    const std::size_t kept = fewer * cells;
    // The first few cells take one more than the others.
    const auto least = static_cast<std::uint32_t>(copies / fewer);
    const std::size_t longer = copies % fewer * cells;
    Cell* const totals = fewer == 1 ? to.cells : from.cells;
    const std::size_t counts = fewer == 1 ? object.rows : 0;
    for_each(std::max(kept, counts), [=] VESPID_DEVICE(std::size_t i) {
      if (i < counts) to.counts[i] = from.counts[i];
      if (i < kept)
        totals[i] = combine_cells(from.cells + i, least + (i < longer ? 1 : 0), kept, combine);
    });
    copies = fewer;
  } while (copies > 1);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
