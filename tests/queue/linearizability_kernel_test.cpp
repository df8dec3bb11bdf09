// Records short concurrent histories, and searches each for an order in which a serial queue would
// have given the same answers (Wing and Gong, 1993).
#include <gtest/gtest.h>

#include <deque>
#include <set>
#include <span>
#include <vector>

#include <vespid/queue/broker_queue.hpp>

namespace vespid::detail {
namespace {

constexpr std::uint32_t capacity = 2;
constexpr std::uint32_t calls_per_history = 24;
constexpr std::uint32_t histories = 300;

struct call {
  std::uint32_t began;
  std::uint32_t ended;
  bool enqueues;
  bool succeeded;
  std::uint32_t value;
};

class order_search {
 public:
  explicit order_search(std::span<const call> history) : history_(history) {}

  bool finds_one(std::uint32_t done = 0, const std::deque<std::uint32_t>& queue = {}) {
    if (count_bits(done) == history_.size()) return true;
    if (!tried_.emplace(done, queue).second) return false;
    std::uint32_t first_end = ~0U;
    for (std::size_t i = 0; i < history_.size(); ++i) {
      if ((done >> i & 1U) == 0) first_end = std::min(first_end, history_[i].ended);
    }
    for (std::size_t i = 0; i < history_.size(); ++i) {
      auto after = queue;
      if ((done >> i & 1U) == 0 && history_[i].began < first_end && agrees(history_[i], after) &&
          finds_one(done | 1U << i, after)) {
        return true;
      }
    }
    return false;
  }

 private:
  static bool agrees(const call& made, std::deque<std::uint32_t>& queue) {
    const bool can = made.enqueues ? queue.size() < capacity : !queue.empty();
    if (!can || !made.succeeded) return can == made.succeeded;
    if (made.enqueues) {
      queue.push_back(made.value);
      return true;
    }
    const std::uint32_t front = queue.front();
    queue.pop_front();
    return front == made.value;
  }

  std::span<const call> history_;
  std::set<std::pair<std::uint32_t, std::deque<std::uint32_t>>> tried_;
};

// Up to two lanes in each of four groups make the calls. The queue is emptied between histories.
template <class Ref>
std::size_t unexplained_histories(Ref queue) {
  auto record = make_array<call>(std::size_t{histories} * calls_per_history);
  auto clock = make_zeros<std::uint32_t>(1);
  run_resident<char>(
      4, [=, calls = record.data(), now = clock.data()] VESPID_DEVICE(grid all, char&) {
        const auto groups = minimum{}(all.groups(), std::size_t{4});
        const auto lanes = minimum{}(+group::size, 2U);
        const bool takes_part = all.group_index() < groups && all.lanes().rank() < lanes;
        const auto self = all.group_index() * lanes + all.lanes().rank();
        for (std::uint32_t first = 0; first < histories * calls_per_history;
             first += calls_per_history) {
          for (auto i = first + self; takes_part && i < first + calls_per_history;
               i += groups * lanes) {
            call made{.enqueues = mix(i) % 2 == 0, .value = static_cast<std::uint32_t>(i)};
            if (mix(i) % 3 == 0) pause();
            made.began = atomic_add<acquire_release>(*now, 1);
            made.succeeded = made.enqueues ? queue.enqueue(made.value) : queue.dequeue(made.value);
            made.ended = atomic_add<acquire_release>(*now, 1);
            calls[i] = made;
          }
          all.sync();
          for (std::uint32_t rest = 0; takes_part && self == 0 && queue.dequeue(rest);) {
          }
          all.sync();
        }
      });

  const std::vector<call> calls = record.to_host();
  std::size_t unexplained = 0;
  for (std::size_t first = 0; first < calls.size(); first += calls_per_history) {
    if (!order_search(std::span(calls).subspan(first, calls_per_history)).finds_one())
      ++unexplained;
  }
  return unexplained;
}

TEST(linearizability, holds_for_the_broker_queue) {
  broker_queue<std::uint32_t> queue(capacity);
  EXPECT_EQ(unexplained_histories(queue.ref()), 0U);
}

// Loses nothing and holds as much, but lets a later item overtake.
struct queue_with_a_fast_lane {
  broker_queue_ref<std::uint32_t> fast;
  broker_queue_ref<std::uint32_t> slow;

  [[nodiscard]] VESPID_DEVICE bool enqueue(std::uint32_t value) const {
    return fast.enqueue(value) || slow.enqueue(value);
  }
  VESPID_DEVICE bool dequeue(std::uint32_t& value) const {
    return fast.dequeue(value) || slow.dequeue(value);
  }
};

TEST(linearizability, fails_for_a_queue_that_is_broken_on_purpose) {
  broker_queue<std::uint32_t> fast(capacity / 2);
  broker_queue<std::uint32_t> slow(capacity / 2);
  EXPECT_GT(unexplained_histories(queue_with_a_fast_lane{fast.ref(), slow.ref()}), 0U);
}

// An item is in the queue, but the count hides it, as it does while a refused caller has yet to
// step back. One lane dequeues, and another steps back some time later.
template <queue_refusal Refusal>
bool finds_a_hidden_item() {
  using ring = ticket_ring<std::uint32_t>;
  device_array<broker> counters(this_device(), std::vector{broker{.tail = 1}});
  device_array<ring::cell> cells(this_device(), std::vector{ring::cell{1, 7}});
  const broker_queue_ref<std::uint32_t, Refusal> queue(counters.data(),
                                                       {cells.data(), ring_shape(1)});
  auto found = make_zeros<std::uint32_t>(1);
  run_resident<char>(
      2, [=, state = counters.data(), item = found.data()] VESPID_DEVICE(grid all, char&) {
        if (all.lanes().rank() != 0) return;
        if (all.group_index() == (all.groups() > 1 ? 1 : 0)) {
          while (all.groups() > 1 && atomic_load(state->get_was_refused) == 0) pause();
          atomic_add(state->count, 1);
        }
        // A single group has stepped back already, and shows nothing about the quick queue.
        if (all.groups() == 1 && Refusal == queue_refusal::quick) return;
        if (all.group_index() == 0 && !queue.dequeue(*item)) *item = 0;
      });
  return found.to_host()[0] == 7;
}

TEST(linearizability, only_the_exact_queue_waits_for_a_hidden_item) {
  EXPECT_TRUE(finds_a_hidden_item<queue_refusal::exact>());
  EXPECT_FALSE(finds_a_hidden_item<queue_refusal::quick>());
}

TEST(linearizability, allows_a_refusal_only_while_it_can_be_true) {
  const call put{0, 3, true, true, 7};
  EXPECT_TRUE(order_search(std::vector<call>{put, {1, 2, false, false}}).finds_one());
  EXPECT_FALSE(order_search(std::vector<call>{put, {4, 5, false, false}}).finds_one());
  EXPECT_FALSE(order_search(std::vector<call>{put, {4, 5, true, false}}).finds_one());
}

}  // namespace
}  // namespace vespid::detail
