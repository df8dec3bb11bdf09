// How the work of a resident kernel is divided among its groups.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail::inline VESPID_BACKEND {

/// Gives each index below `count` to one lane. Whole groups call visit(index, exists). Few indices
/// are spread thinly, since a group works through its lanes' lists one by one.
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

/// One whole group calls visit(index) for each index below `count`.
template <class Visit>
VESPID_DEVICE void distribute_to_groups(const grid& all, std::size_t count, Visit visit) {
  for (std::size_t i = all.group_index(); i < count; i += all.groups()) visit(i);
}

}  // namespace vespid::detail::inline VESPID_BACKEND
