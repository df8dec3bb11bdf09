// The load-balanced loop for reductions whose order matters, such as sums of reals. Which values
// meet in which order depends only on a list's length, never on the schedule as it does in
// balanced_loop.hpp. The lists are called rows.
//
//   a short row     its own lane reduces it
//   a longer row    the lane's whole group does, one row after another: reduce_each_by_group
//   the longest     a slice_table gives their slices fixed places. A first launch reduces each
//                   slice, and a second folds each row's slices in order.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// For each lane that `wants_group`, in turn, the whole group calls reduce_for(that lane). Returns
/// the result of its own turn to such a lane, and `otherwise` to the others.
template <class T, class ReduceFor>
VESPID_DEVICE T reduce_each_by_group(group lanes, bool wants_group, T otherwise,
                                     const ReduceFor& reduce_for) {
  T own = otherwise;
  for (auto rest = lanes.ballot(wants_group); rest != 0; rest &= rest - 1) {
    const unsigned owner = lowest_bit(rest);
    const T total = reduce_for(owner);
    if (lanes.rank() == owner) own = total;
  }
  return own;
}

/// A view of a slice_table. Slices are numbered from 0, row after row.
struct slice_table_ref {
  struct place {
    std::size_t row;
    std::uint32_t index;  ///< The slice's place among the slices of its row.
  };

  std::size_t size = 0;  ///< The number of slices. If 0, no member may be called.
  const std::size_t* first_slice = nullptr;  ///< For each row, and then `size`.
  const std::size_t* row_of_slice = nullptr;

  [[nodiscard]] VESPID_DEVICE place place_of(std::size_t slice) const {
    const std::size_t row = row_of_slice[slice];
    return {row, static_cast<std::uint32_t>(slice - first_slice[row])};
  }

  /// Combines into `total`, in order, total_of(slice) for every `stride`-th slice of a row from its
  /// number `first` on.
  template <class T, class TotalOf, class Combine>
  [[nodiscard]] VESPID_DEVICE T fold(std::size_t row, unsigned first, unsigned stride, T total,
                                     const TotalOf& total_of, const Combine& combine) const {
    for (std::size_t slice = first_slice[row] + first; slice < first_slice[row + 1];
         slice += stride) {
      total = combine(total, total_of(slice));
    }
    return total;
  }
};

struct slice_table {
  device_array<std::size_t> first_slice;
  device_array<std::size_t> row_of_slice;

  [[nodiscard]] slice_table_ref ref() const {
    return {row_of_slice.size(), first_slice.data(), row_of_slice.data()};
  }
};

/// Gives places to the slices_of(row) slices of each of `rows` rows. If there are no slices, as in
/// a graph without hubs, this costs one reduction and no memory.
template <class SlicesOf>
slice_table make_slice_table(std::size_t rows, const SlicesOf& slices_of) {
  const std::size_t slices = detail::reduce(rows, std::size_t{0}, slices_of);
  slice_table table;
  if (slices == 0) return table;
  table.first_slice = prefix_sums<std::size_t>(rows, slices_of);
  table.row_of_slice = tabulate<std::size_t>(
      slices, [rows, first = table.first_slice.data()] VESPID_DEVICE(std::size_t slice) {
        return partition_point(std::size_t{0}, rows,
                               [&](std::size_t row) { return first[row + 1] <= slice; });
      });
  return table;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
