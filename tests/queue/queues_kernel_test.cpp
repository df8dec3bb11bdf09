// One suite for the Broker queue, the work distributor and the stealing queue.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include <vespid/queue/broker_queue.hpp>
#include <vespid/queue/stealing_queue.hpp>
#include <vespid/queue/work_loop.hpp>

namespace vespid::detail {
namespace {

// Wider than any atomic operation, so that a torn item shows.
struct item {
  std::uint32_t id;
  std::uint64_t check;

  VESPID_HOST_DEVICE static item numbered(std::uint32_t id) { return {id, mix(id)}; }
};

struct four_stealing_queues : stealing_queue<item> {
  explicit four_stealing_queues(std::size_t capacity) : stealing_queue(4, capacity / 4) {}
};

struct traffic {
  std::uint32_t* times_seen;  // For each item, and then for torn ones.
  std::uint32_t items;
  std::uint32_t* next_id;

  VESPID_DEVICE void receive(item got) const {
    atomic_add(times_seen[got.check == mix(got.id) ? got.id : items], 1);
    atomic_add(next_id[1], 1);
  }
};

struct parcel {
  item items[group::size + 3];
};

// Every group sends and receives in turn, in each of the three styles, until all items have come.
template <class Ref>
std::vector<std::uint32_t> times_each_item_came_out(Ref queue, std::uint32_t parcels) {
  constexpr std::uint32_t length = std::size(parcel{}.items);
  auto seen = make_zeros<std::uint32_t>(parcels * length + 1);
  auto counters = make_zeros<std::uint32_t>(2);
  const traffic shared{seen.data(), parcels * length, counters.data()};
  run_resident<parcel>(256, [=] VESPID_DEVICE(grid all, parcel & box) {
    const group lanes = all.lanes();
    std::uint32_t next = 0;
    std::uint32_t end = 0;
    for (std::uint32_t turn = all.group_index();
         once(lanes, [&] { return atomic_load(shared.next_id[1]); }) < shared.items; ++turn) {
      if (next == end && end < shared.items) {
        next = once(lanes, [&] { return atomic_add(shared.next_id[0], length); });
        end = next < shared.items ? next + length : next;
      }
      if (mix(turn) % 2 == 0) {
        lanes.sync();
        for (auto i = lanes.rank(); i < end - next; i += group::size) {
          box.items[i] = item::numbered(next + i);
        }
        next += queue.enqueue(lanes, box.items, end - next);
      } else if (next < end) {
        next += once(lanes, [&] { return queue.enqueue(item::numbered(next)); }) ? 1 : 0;
      }

      item got{};
      const std::uint64_t style = mix(~turn) % 5;
      if (style == 0) {
        const std::uint32_t count = queue.dequeue(lanes, box.items, length);
        for (auto i = lanes.rank(); i < count; i += group::size) shared.receive(box.items[i]);
      }
      if (style == 1 && queue.dequeue_if(lanes, lanes.rank() % 3 != 1, got)) shared.receive(got);
      if (style == 2 && lanes.rank() % 2 == 0 && queue.dequeue(got)) shared.receive(got);
      if (style == 3) pause();
    }
  });
  return seen.to_host();
}

template <class Ref>
void expect_each_item_once(Ref queue) {
  const auto seen = times_each_item_came_out(queue, group::size == 1 ? 5000 : 400);
  EXPECT_EQ(seen.back(), 0U) << "torn items";
  EXPECT_EQ(std::count(seen.begin(), seen.end(), 1U), std::ssize(seen) - 1);
}

// How many of `tries` lanes succeed.
template <class Ref>
std::uint32_t successes(Ref queue, bool enqueue, std::uint32_t tries) {
  auto count = make_zeros<std::uint32_t>(1);
  for_each_lane(tries, [=, total = count.data()] VESPID_DEVICE(group lanes, std::size_t i) {
    item own = item::numbered(i);
    if (enqueue ? queue.enqueue_if(lanes, i < tries, own) : i < tries && queue.dequeue(own)) {
      atomic_add(*total, 1);
    }
  });
  return count.to_host()[0];
}

// Task n spawns 2n and 2n + 1, so from task 1 every number below `limit` comes up once.
template <class Ref>
std::vector<std::uint32_t> visits_of_a_tree(Ref queue, std::uint32_t limit) {
  auto visits = make_zeros<std::uint32_t>(limit);
  const std::vector<item> root = {item::numbered(1)};
  run_work(queue, root,
           [=, visit = visits.data()] VESPID_DEVICE(item task, const spawner<Ref>& spawn) {
             atomic_add(visit[task.id], 1);
             for (std::uint32_t child = 2 * task.id; child <= 2 * task.id + 1; ++child) {
               if (child < limit) spawn(item::numbered(child));
             }
           });
  return visits.to_host();
}

template <class Ref>
void enqueue_by_turns(Ref even, Ref odd, std::size_t items) {
  for_each(items, [=] VESPID_DEVICE(std::size_t i) {
    const Ref own = i % 2 == 0 ? even : odd;
    while (!own.enqueue(item::numbered(i))) pause();
  });
}

template <class Queue>
class queues : public testing::Test {};
using kinds = testing::Types<broker_queue<item>, work_distributor<item>, four_stealing_queues>;
TYPED_TEST_SUITE(queues, kinds);

TYPED_TEST(queues, no_item_is_lost_or_repeated) {
  TypeParam queue(64);
  expect_each_item_once(queue.ref());
}

TYPED_TEST(queues, neighboring_threads_may_use_different_queues) {
  TypeParam even(1024);
  TypeParam odd(1024);
  enqueue_by_turns(even.ref(), odd.ref(), 600);
  EXPECT_EQ(successes(even.ref(), false, 1000), 300U);
  EXPECT_EQ(successes(odd.ref(), false, 1000), 300U);
}

TYPED_TEST(queues, full_and_empty_are_both_reached) {
  TypeParam queue(1000);
  ASSERT_EQ(queue.ref().capacity(), 1024U);
  for (int lap = 0; lap < 2; ++lap) {
    EXPECT_EQ(successes(queue.ref(), false, 100), 0U);
    EXPECT_EQ(successes(queue.ref(), true, 3001), 1024U);
    EXPECT_EQ(successes(queue.ref(), false, 3001), 1024U);
  }
}

TYPED_TEST(queues, the_work_loop_runs_each_task_once) {
  TypeParam queue(4096);
  const auto visits = visits_of_a_tree(queue.ref(), 5000);
  EXPECT_EQ(std::count(visits.begin() + 1, visits.end(), 1U), 4999);
}

TYPED_TEST(queues, the_work_loop_reports_an_overflow) {
  TypeParam queue(8);
  EXPECT_THROW(visits_of_a_tree(queue.ref(), 1 << 20), error);
}

TEST(queue, counters_wrap_safely) {
  const ring_shape shape(64);
  for (const std::uint64_t start : {(1ULL << 32) - 256, (1ULL << 37) - 256, 0ULL - 256}) {
    const std::vector<broker> counters(4, {.head = start, .tail = start});
    const std::vector<ticket_ring<item>::cell> tickets(4 * shape.length(), {shape.writable(start)});
    device_array<broker> brokers(this_device(), counters);
    device_array<ticket_ring<item>::cell> cells(this_device(), tickets);
    const broker_storage<item>::view view{brokers.data(), {cells.data(), shape}};
    expect_each_item_once(view.queue<queue_refusal::exact>(2));
    expect_each_item_once(view.queue<queue_refusal::quick>(3));
    expect_each_item_once(stealing_queue_ref<item>(view, 2));
  }
}

TEST(queue, impossible_sizes_are_refused) {
  EXPECT_THROW(broker_queue<item>(std::size_t{1} << 40), invalid_input);
  EXPECT_THROW(stealing_queue<item>(0, 16), invalid_input);
}

}  // namespace
}  // namespace vespid::detail
