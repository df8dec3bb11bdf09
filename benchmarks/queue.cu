// queue/: 135,168 resident threads each enqueue and dequeue ten 4-byte items, one at a time, with a
// reservation for each warp or for each block.
#include <vespid/queue/broker_queue.hpp>

#include "cases.hpp"
#include "event_clock.cuh"

namespace vespid::bench {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned threads = 135'168;
constexpr unsigned items_per_thread = 10;

struct by_warp {
  template <class Ref>
  __device__ unsigned operator()(Ref queue, unsigned item) const {
    // A thread dequeues only after it has enqueued, so neither is refused for long.
    const warp_group warp;
    for (bool due = true; detail::any(warp, due);) due &= !queue.enqueue_if(warp, due, item);
    for (bool due = true; detail::any(warp, due);) due &= !queue.dequeue_if(warp, due, item);
    return item;
  }
};

struct by_block {
  template <class Ref>
  __device__ unsigned operator()(Ref queue, unsigned item) const {
    __shared__ unsigned items[block_threads];
    const block_group<block_threads> block;
    items[threadIdx.x] = item;
    for (unsigned done = 0; done < block_threads;) {
      done += queue.enqueue(block, items + done, block_threads - done);
    }
    for (unsigned done = 0; done < block_threads;) {
      done += queue.dequeue(block, items + done, block_threads - done);
    }
    return items[threadIdx.x];
  }
};

template <class Ref, class Exchange>
__global__ void __launch_bounds__(block_threads) pass_items(Ref queue, std::uint64_t* sums) {
  const auto self = static_cast<unsigned>(detail::thread_index());
  std::uint64_t sum = 0;
  for (unsigned i = 0; i < items_per_thread; ++i) sum += Exchange{}(queue, i * threads + self);
  sums[self] = sum;
}

template <class Queue, class Exchange>
double time_queue(outcome& result) {
  Queue queue(std::size_t{threads} * items_per_thread);
  auto sums = detail::make_array<std::uint64_t>(threads);
  const double ms = median_of_rounds([&](int) {
    return device_ms([&] {
      detail::launch(pass_items<decltype(queue.ref()), Exchange>, threads / block_threads,
                     block_threads, queue.ref(), sums.data());
    });
  });
  std::uint64_t total = 0;
  for (const std::uint64_t sum : sums.to_host()) total += sum;
  constexpr std::uint64_t items = std::uint64_t{threads} * items_per_thread;
  result.expect_equal("sum of the items", total, items * (items - 1) / 2);
  return ms;
}

template <class Exchange>
void measure(outcome& result) {
  result.figure = time_queue<broker_queue<unsigned>, Exchange>(result);
  result.note =
      "work distributor " + decimal(time_queue<work_distributor<unsigned>, Exchange>(result));
}

const family queues([] {
  add_case("queue/warp", measure<by_warp>);
  add_case("queue/block", measure<by_block>);
});

}  // namespace
}  // namespace vespid::bench
