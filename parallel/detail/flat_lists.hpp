// Lists laid end to end, so that each item has a fixed place and all lanes get equal work. Use this
// where an item's place matters; balanced_loop.hpp needs no scan and no wait for the total.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct flat_lists {
  device_array<std::uint64_t> starts;  ///< For each list, and then `items`.
  std::size_t items = 0;
};

template <class LengthOf>
flat_lists flatten(std::size_t lists, const LengthOf& length_of) {
  flat_lists all{make_array<std::uint64_t>(lists + 1)};
  all.items = scan_to_total<std::uint64_t>(
      lists + 1,
      [=] VESPID_DEVICE(std::size_t i) { return i < lists ? std::uint64_t{length_of(i)} : 0; },
      [start = all.starts.data()]
      VESPID_DEVICE(std::size_t i, std::uint64_t before, std::uint64_t) { start[i] = before; });
  return all;
}

/// Calls visit(item, list, index) for each item, where `index` is its place within its list.
template <class Visit>
void for_each_item(const flat_lists& all, const Visit& visit) {
  // A CPU's thread searches once for a stretch of items. A GPU's lanes take adjacent ones.
  constexpr std::size_t stretch = group::size == 1 ? 16 : 1;
  for_each(divide_up(all.items, stretch),
           [visit, items = all.items, lists = all.starts.size() - 1, start = all.starts.data()]
           VESPID_DEVICE(std::size_t part) {
             const std::size_t first = part * stretch;
             std::size_t list = 0;
             for (std::size_t item = first; item < minimum{}(first + stretch, items); ++item) {
               const auto is_before = [&](std::size_t i) { return start[i + 1] <= item; };
               list = item == first ? partition_point(list, lists, is_before)
                                    : gallop(list, lists, is_before);
               visit(item, list, static_cast<std::uint32_t>(item - start[list]));
             }
           });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
