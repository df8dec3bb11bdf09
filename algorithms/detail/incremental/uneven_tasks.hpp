// Tasks of very different lengths, within a resident kernel. A group shares out the items of its
// lanes' short tasks at once. Long tasks wait, and all groups then take them in slices.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A view. Both calls are given the same visit(task, item), which may use no collectives.
template <class Task>
struct uneven_tasks {
  static constexpr std::uint32_t slice_length = 128;
  /// One counter holds the number of long tasks and, below this bit, that of their slices. So one
  /// addition places a task, and the list is sorted by first slice.
  static constexpr unsigned slice_bits = 38;
  static constexpr std::size_t most_long = (std::size_t{1} << (64 - slice_bits)) - 1;

  struct long_task {
    Task task;
    std::uint64_t length;
    std::uint64_t first_slice;
  };

  std::uint64_t* counter;  ///< Zero before and after.
  long_task* waiting;

  /// Each lane of a group brings a task.
  template <class Visit>
  VESPID_DEVICE void start(group lanes, const Task& task, std::uint64_t length,
                           const Visit& visit) const {
    const bool is_long = length > slice_length;
    if (is_long) {
      const std::uint64_t before =
          atomic_add(*counter, std::uint64_t{1} << slice_bits | divide_up(length, slice_length));
      waiting[before >> slice_bits] = {task, length, slices_in(before)};
    }
    share_items(lanes, is_long ? 0 : static_cast<std::uint32_t>(length), [&](shared_item item) {
      const Task shared = lanes.shuffle(task, item.owner);
      if (item.exists) visit(shared, item.index);
    });
  }

  /// Every group calls this. On return all started tasks are done, and all groups can see it. A
  /// barrier must come before the next start.
  template <class Visit>
  VESPID_DEVICE void complete(const grid& all, const Visit& visit) const {
    all.sync();
    const std::uint64_t counts = *counter;
    if (counts == 0) return;
    for (std::uint64_t slice = all.group_index(); slice < slices_in(counts);
         slice += all.groups()) {
      const std::uint32_t later = partition_point_together(
          all.lanes(), 0, static_cast<std::uint32_t>(counts >> slice_bits),
          [&](std::uint32_t i) { return waiting[i].first_slice <= slice; });
      const long_task own = waiting[later - 1];
      const std::uint64_t begin = (slice - own.first_slice) * slice_length;
      const std::uint64_t end = minimum{}(begin + slice_length, own.length);
      for (std::uint64_t i = begin + all.lanes().rank(); i < end; i += group::size) {
        visit(own.task, i);
      }
    }
    all.sync();
    if (all.group_index() == 0 && all.lanes().rank() == 0) *counter = 0;
  }

  static VESPID_DEVICE std::uint64_t slices_in(std::uint64_t counts) {
    return counts & ((std::uint64_t{1} << slice_bits) - 1);
  }
};

template <class Task>
class uneven_task_space {
 public:
  uneven_tasks<Task> reserve(std::size_t long_tasks) {
    if (long_tasks > waiting_.size()) waiting_ = make_array<long_task>(2 * long_tasks);
    return {counter_.data(), waiting_.data()};
  }

 private:
  using long_task = typename uneven_tasks<Task>::long_task;

  device_array<std::uint64_t> counter_ = make_zeros<std::uint64_t>(1);
  device_array<long_task> waiting_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
