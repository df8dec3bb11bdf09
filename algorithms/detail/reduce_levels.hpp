// sum_lists for rows that come in levels, each of which needs the results of the level before. All
// levels run in one resident kernel, since a thin graph has thousands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct level_range {
  const std::size_t* first_row;  ///< On the device: for each level, and then the number of rows.
  std::size_t first;             ///< The level to begin with.
  std::size_t count;
  bool descends;
};

template <class T, class Value, class Finish>
void sum_levels(const list_set& set, const level_range& levels, const Value& value,
                const Finish& finish) {
  using reducer_type = list_reducer<T, Value, std::plus<>>;
  auto slice_totals = make_array<T>(set.ref().slices.size);
  const reducer_type whole{set.ref(), T{}, value, {}, slice_totals.data()};
  constexpr std::size_t run = 32;
  run_resident<nothing>(set.ref().rows / run, [=] VESPID_DEVICE(grid all, nothing&) {
    const group lanes = all.lanes();
    reducer_type reducer = whole;
    for (std::size_t step = 0; step < levels.count; ++step) {
      const std::size_t level = levels.descends ? levels.first - step : levels.first + step;
      const std::size_t begin = levels.first_row[level];
      const std::size_t end = levels.first_row[level + 1];
      reducer.lists.rows = end;
      if (const slice_table_ref& slices = reducer.lists.slices; slices.size > 0) {
        const std::size_t first_slice = slices.first_slice[begin];
        distribute_to_groups(all, slices.first_slice[end] - first_slice,
                             [&](std::size_t i) { reducer(lanes, first_slice + i); });
        all.sync();
      }
      distribute_to_groups(all, divide_up(end - begin, run), [&](std::size_t i) {
        const std::size_t first = begin + i * run;
        for (std::size_t k = first; k < minimum{}(first + run, end); k += group::size) {
          const std::size_t row = k + lanes.rank();
          const T total = reducer.total_of(lanes, row);
          if (row < end) finish(row, total);
        }
      });
      all.sync();
    }
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
