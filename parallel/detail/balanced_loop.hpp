// The load-balanced loop: visits the items of many lists, with equal work for all lanes whatever
// the lists' lengths are. ordered_loop.hpp serves where the order of the items matters.
//
//   start_lists    each lane of a group brings a list. The group spreads the items of the short
//                  lists over its lanes at once, and puts the long lists in a queue.
//   (a barrier of the grid, or the end of the kernel)
//   visit_slice    any group takes one slice of a long list from the queue.
//
// Both passes call visit(list, index) for each item. A *list* is whatever `visit` needs to find an
// item; keep it small, since it is shuffled for every item. A `visit` that uses collectives takes
// a third argument, `exists`: whole groups then call it, with false for the lanes left over.
//
// The caller chooses the queue, and with it the length of a slice: slice_queue below, or
// long_list_queue.hpp. A queue has:
//
//   slice_length             a longer list is long
//   add(lanes, id, length)   by a whole group; a lane without a long list gives the length 0
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// One slice of a long list. `id` tells the second pass which list that is.
struct list_slice {
  std::uint32_t id;
  std::uint32_t index;  ///< The slice's place among the slices of its list.
};

/// The most slices that long lists with `items` in all can have. A list that is longer than a slice
/// fills more than half of its slices' room.
inline std::size_t most_slices(std::uint64_t items, std::uint32_t slice_length) {
  return 2 * items / slice_length;
}

/// Each lane of a group brings `count` slices, which are appended to an array, adjacent and in
/// order. The array's length is `counter` less `base`. Whole groups call slice_for(shared_item).
template <class Slice, class Count, class SliceFor>
VESPID_DEVICE void append_slices(group lanes, Slice* slices, Count& counter, operand<Count> base,
                                 std::uint32_t count, const SliceFor& slice_for) {
  if (!any(lanes, count > 0)) return;
  const Count first = count > 0 ? atomic_add(counter, count) - base : 0;
  share_items(lanes, count, [&](shared_item item) {
    const Count place = lanes.shuffle(first, item.owner) + item.index;
    const Slice slice = slice_for(item);
    if (item.exists) slices[place] = slice;
  });
}

/// A view of a queue with an entry for each slice.
template <std::uint32_t SliceLength, class Count>
struct slice_queue {
  static constexpr std::uint32_t slice_length = SliceLength;

  list_slice* slices;
  Count* counter;
  Count base = 0;  ///< The counter's value when the queue was empty, so it need not be cleared.

  VESPID_DEVICE void add(group lanes, std::uint32_t id, std::uint32_t length) const {
    append_slices(
        lanes, slices, *counter, base, divide_up(length, SliceLength),
        [&](shared_item item) { return list_slice{lanes.shuffle(id, item.owner), item.index}; });
  }
};

template <class Visit, class List>
inline constexpr bool visits_in_whole_groups =
    std::is_invocable_v<const Visit&, List, std::uint64_t, bool>;

/// The first pass for a caller that has set its long lists aside itself.
template <class List, class Visit>
VESPID_DEVICE void visit_short_lists(group lanes, const List& list, std::uint32_t length,
                                     const Visit& visit) {
  share_items(lanes, length, [&](shared_item item) {
    const List owners_list = lanes.shuffle(list, item.owner);
    if constexpr (visits_in_whole_groups<Visit, List>) {
      visit(owners_list, item.index, item.exists);
    } else if (item.exists) {
      visit(owners_list, item.index);
    }
  });
}

/// The first pass. A lane without a list gives the length 0.
template <class Queue, class Id, class List, class Length, class Visit>
VESPID_DEVICE void start_lists(group lanes, const Queue& long_lists, const Id& id, const List& list,
                               Length length, const Visit& visit) {
  const bool is_long = length > Queue::slice_length;
  long_lists.add(lanes, id, is_long ? length : 0);
  visit_short_lists(lanes, list, is_long ? 0 : static_cast<std::uint32_t>(length), visit);
}

/// The second pass, for slice number `index` of a list. All lanes give the same arguments.
template <std::uint32_t SliceLength, class List, class Length, class Visit>
VESPID_DEVICE void visit_slice(group lanes, const List& list, Length length, std::uint32_t index,
                               const Visit& visit) {
  const Length items_before = Length{index} * SliceLength;
  const auto count =
      static_cast<std::uint32_t>(minimum{}(length - items_before, Length{SliceLength}));
  // A sum in 32 bits might wrap, so the compiler would work out each item's address afresh.
  const std::uint64_t begin = items_before;
  if constexpr (visits_in_whole_groups<Visit, List>) {
    for (std::uint32_t first = 0; first < count; first += group::size) {
      const std::uint32_t i = first + lanes.rank();
      visit(list, begin + i, i < count);
    }
  } else {
    for (std::uint32_t i = lanes.rank(); i < count; i += group::size) visit(list, begin + i);
  }
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
