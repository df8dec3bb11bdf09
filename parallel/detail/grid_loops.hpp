// Distributes a range of indices over the groups of a resident kernel. All threads of the grid make
// the same calls.
//
// A range that is shorter than the grid is wide goes to as many groups as possible, with few
// indices for each, so that a group has all its lanes for the lists that those indices stand for.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Gives each index below `count` to one lane, in runs of up to 32 that go round the groups. Whole
/// groups call visit(index, exists).
template <class Visit>
VESPID_DEVICE void distribute_cyclic(const grid& all, std::size_t count, Visit visit) {
  const std::size_t share = minimum{}(divide_up(count, all.groups()), std::size_t{32});
  for (std::size_t begin = all.group_index() * share; begin < count;
       begin += all.groups() * share) {
    const std::size_t end = minimum{}(begin + share, count);
    for (std::size_t first = begin; first < end; first += group::size) {
      const std::size_t index = first + all.lanes().rank();
      visit(index, index < end);
    }
  }
}

/// Gives each index of [begin, end) to one lane, in one contiguous block for each group. Whole
/// groups call visit(index, exists).
template <class Visit>
VESPID_DEVICE void distribute_blocked(grid all, std::size_t begin, std::size_t end, Visit visit) {
  const std::size_t share = divide_up(end - begin, all.groups());
  const std::size_t first = begin + all.group_index() * share;
  const std::size_t last = minimum{}(first + share, end);
  for (std::size_t i = first; i < last; i += group::size) {
    visit(i + all.lanes().rank(), i + all.lanes().rank() < last);
  }
}

/// One whole group calls visit(index) for each index below `count`.
template <class Visit>
VESPID_DEVICE void distribute_to_groups(const grid& all, std::size_t count, Visit visit) {
  for (std::size_t i = all.group_index(); i < count; i += all.groups()) visit(i);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
