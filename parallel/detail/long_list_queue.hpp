// A queue for balanced_loop.hpp with one entry for each long list, within a resident kernel. A
// group finds the list of its slice by a search, so the room needed does not depend on how long the
// lists are.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/balanced_loop.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A view; long_list_storage owns the memory.
template <class List>
struct long_list_queue {
  static constexpr std::uint32_t slice_length = 128;
  /// One counter holds the number of lists and, below this bit, the number of their slices. So one
  /// addition places a list, and the entries are sorted by first slice.
  static constexpr unsigned slice_bits = 38;
  static constexpr std::size_t most_lists = (std::size_t{1} << (64 - slice_bits)) - 1;

  struct entry {
    List list;
    std::uint64_t length;
    std::uint64_t first_slice;
  };

  std::uint64_t* counter;  ///< Zero while the queue is empty.
  entry* entries;

  VESPID_DEVICE void add(group /*lanes*/, const List& list, std::uint64_t length) const {
    if (length == 0) return;
    const std::uint64_t before =
        atomic_add(*counter, std::uint64_t{1} << slice_bits | divide_up(length, slice_length));
    entries[before >> slice_bits] = {list, length, slices_in(before)};
  }

  /// The loop's first pass. The queue keeps each long list itself as its id.
  template <class Visit>
  VESPID_DEVICE void start(group lanes, const List& list, std::uint64_t length,
                           const Visit& visit) const {
    start_lists(lanes, *this, list, list, length, visit);
  }

  /// The loop's second pass, which every group calls. On return all items have been visited, and
  /// all groups can see the effects. A barrier must come before the next start().
  template <class Visit>
  VESPID_DEVICE void complete(const grid& all, const Visit& visit) const {
    all.sync();
    const std::uint64_t counts = *counter;
    if (counts == 0) return;
    distribute_to_groups(all, slices_in(counts), [&](std::size_t slice) {
      const std::uint32_t later = partition_point_together(
          all.lanes(), 0, static_cast<std::uint32_t>(counts >> slice_bits),
          [&](std::uint32_t i) { return entries[i].first_slice <= slice; });
      const entry own = entries[later - 1];
      visit_slice<slice_length>(all.lanes(), own.list, own.length,
                                static_cast<std::uint32_t>(slice - own.first_slice), visit);
    });
    all.sync();
    if (all.group_index() == 0 && all.lanes().rank() == 0) *counter = 0;
  }

  static VESPID_DEVICE std::uint64_t slices_in(std::uint64_t counts) {
    return counts & ((std::uint64_t{1} << slice_bits) - 1);
  }
};

template <class List>
class long_list_storage {
 public:
  /// An empty queue with room for `long_lists`.
  long_list_queue<List> reserve(std::size_t long_lists) {
    if (long_lists > entries_.size()) entries_ = make_array<entry>(2 * long_lists);
    return {counter_.data(), entries_.data()};
  }

 private:
  using entry = typename long_list_queue<List>::entry;

  device_array<std::uint64_t> counter_ = make_zeros<std::uint64_t>(1);
  device_array<entry> entries_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
