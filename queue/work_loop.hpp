// A persistent loop over tasks that spawn more tasks, on any queue of the Broker family.
//
// An empty queue does not mean that the work is over, so the loop counts unfinished tasks: a task
// counts from before it is queued until its functor has returned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/parallel/error.hpp>
#include <vespid/queue/detail/broker.hpp>

namespace vespid {
namespace detail {

struct work_counters {
  alignas(cache_line) std::uint64_t unfinished;
  alignas(cache_line) std::uint32_t overflowed;
};

/// Room for a task whose type may have no default constructor.
template <class T>
union uninitialized {
  VESPID_HOST_DEVICE uninitialized() {}
  T value;
};

}  // namespace detail

inline namespace VESPID_BACKEND {

/// What a task calls, any number of times, to add another.
template <class QueueRef>
class spawner {
 public:
  spawner(QueueRef queue, detail::work_counters* counters) : queue_(queue), counters_(counters) {}

  VESPID_DEVICE void operator()(const typename QueueRef::value_type& task) const {
    detail::add_together(counters_->unfinished, 1);
    if (!queue_.enqueue(task)) detail::atomic_store(counters_->overflowed, 1);
  }

 private:
  QueueRef queue_;
  detail::work_counters* counters_;
};

/// Calls process(task, spawn) on the device, once for each of `seeds`, of the tasks already in the
/// queue, and of all that they spawn. Returns when no task is left. The seeds may be in host or
/// device memory; if they outnumber the queue's cells, it throws invalid_input. If a task finds the
/// queue full, what it spawns is lost: the loop stops early and throws error, and the queue keeps
/// the tasks that were waiting.
template <class QueueRef, class Process>
void run_work(QueueRef queue, std::span<const typename QueueRef::value_type> seeds,
              const Process& process) {
  using namespace detail;
  using task_type = typename QueueRef::value_type;
  const std::string the_queue = "a queue of " + std::to_string(queue.capacity()) + " tasks";
  if (seeds.size() > queue.capacity()) {
    throw invalid_input(std::to_string(seeds.size()) + " seeds do not fit " + the_queue);
  }
  const device_array<task_type> seed_array(this_device(), seeds);
  auto counter_array = make_zeros<work_counters>(1);
  work_counters* const counters = counter_array.data();
  const spawner<QueueRef> spawn(queue, counters);

  for_each(1, [=] VESPID_DEVICE(std::size_t) { counters->unfinished = queue.size(); });
  for_each(seeds.size(),
           [spawn, seed = seed_array.data()] VESPID_DEVICE(std::size_t i) { spawn(seed[i]); });

  run_resident<char>(queue.capacity(), [=] VESPID_DEVICE(grid all, char&) {
    const group lanes = all.lanes();
    const auto goes_on = [&] {
      return atomic_load(counters->unfinished) > 0 && atomic_load(counters->overflowed) == 0;
    };
    while (once(lanes, goes_on)) {
      uninitialized<task_type> task;
      const bool has_task = queue.dequeue_if(lanes, true, task.value);
      if (has_task) process(task.value, spawn);
      lanes.sync();
      const unsigned done = count_bits(lanes.ballot(has_task));
      if (done > 0 && lanes.rank() == 0) atomic_subtract(counters->unfinished, done);
      if (done == 0) detail::pause();
    }
  });

  if (read_back(&counters->overflowed) != 0) throw error("the work overflowed " + the_queue);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid
