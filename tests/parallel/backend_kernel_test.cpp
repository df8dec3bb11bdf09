#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t lengths[] = {0, 1, 31, 33, 2048, 2049, 5000, 600'001};

VESPID_HOST_DEVICE std::uint64_t small_value(std::size_t i) { return mix(i) % 7; }

struct small_values {
  VESPID_HOST_DEVICE std::uint64_t operator()(std::size_t i) const { return small_value(i); }
};

struct is_zero {
  VESPID_DEVICE bool operator()(std::size_t i) const { return small_value(i) == 0; }
};

struct own_index {
  VESPID_DEVICE std::size_t operator()(std::size_t i) const { return i; }
};

TEST(backend, scan_reduce_and_select_agree_with_serial_loops) {
  for (const std::size_t length : lengths) {
    std::vector<std::uint64_t> sums = {0};
    std::vector<std::size_t> zeros;
    for (std::size_t i = 0; i < length; ++i) {
      sums.push_back(sums.back() + small_value(i));
      if (small_value(i) == 0) zeros.push_back(i);
    }
    EXPECT_EQ(prefix_sums<std::uint64_t>(length, small_values{}).to_host(), sums);
    EXPECT_EQ(flatten(length, small_values{}).items, sums.back());
    EXPECT_EQ(reduce(length, std::uint64_t{0}, small_values{}), sums.back());
    EXPECT_EQ(reduce(length, std::size_t{0}, own_index{}, maximum{}), length == 0 ? 0 : length - 1);
    EXPECT_EQ(select<std::size_t>(length, is_zero{}, own_index{}).to_host(), zeros);
  }
}

// Lane i brings i % 5 items; each item adds its index, plus one, to its owner's total.
std::vector<std::uint32_t> totals_of_shared_items(std::size_t count) {
  auto totals = make_zeros<std::uint32_t>(count);
  for_each_lane(count, [count, out = totals.data()] VESPID_DEVICE(group lanes, std::size_t i) {
    share_items(lanes, i < count ? i % 5 : 0, [&](shared_item item) {
      const std::size_t owner = lanes.shuffle(i, item.owner);
      if (item.exists) atomic_add(out[owner], item.index + 1);
    });
  });
  return totals.to_host();
}

TEST(backend, share_items_visits_each_item_once) {
  const auto totals = totals_of_shared_items(1000);
  for (std::size_t i = 0; i < totals.size(); ++i) EXPECT_EQ(totals[i], i % 5 * (i % 5 + 1) / 2);
}

// In each round every group adds one; after the barrier all must see the whole round's sum.
std::uint32_t groups_that_passed_a_barrier_early() {
  auto counters = make_zeros<std::uint32_t>(2);
  run_resident<int>(1000, [counter = counters.data()] VESPID_DEVICE(grid all, int&) {
    for (std::uint32_t round = 1; round <= 20; ++round) {
      if (all.lanes().rank() == 0) atomic_add(counter[0], 1);
      all.sync();
      if (atomic_load(counter[0]) != round * all.groups()) atomic_add(counter[1], 1);
      all.sync();
    }
  });
  return counters.to_host()[1];
}

TEST(backend, resident_groups_meet_at_the_barrier) {
  EXPECT_EQ(groups_that_passed_a_barrier_early(), 0U);
}

std::vector<std::uint8_t> bytes_doubled_in_place(std::size_t count) {
  auto bytes = make_array<std::uint8_t>(count);
  for_each(count, [byte = bytes.data()] VESPID_DEVICE(std::size_t i) {
    atomic_store(byte[i], static_cast<std::uint8_t>(i));
    atomic_store(byte[i], static_cast<std::uint8_t>(2 * atomic_load(byte[i])));
  });
  return bytes.to_host();
}

// The array ends within a word, so a sanitizer sees an access that is wider than its byte.
TEST(backend, atomic_bytes_stay_within_their_array) {
  EXPECT_EQ(bytes_doubled_in_place(5), (std::vector<std::uint8_t>{0, 2, 4, 6, 8}));
}

template <class T>
std::vector<T> extremes_of(std::vector<T> values) {
  const device_array<T> given(this_device(), values);
  auto extremes = make_zeros<T>(2);
  for_each(given.size(),
           [value = given.data(), out = extremes.data()] VESPID_DEVICE(std::size_t i) {
             atomic_min(out[0], value[i]);
             atomic_max(out[1], value[i]);
           });
  return extremes.to_host();
}

TEST(backend, atomic_extremes_follow_the_order_of_their_type) {
  EXPECT_EQ(extremes_of<std::int32_t>({-3, 5, -7}), (std::vector<std::int32_t>{-7, 5}));
  EXPECT_EQ(extremes_of<std::int64_t>({-3, 5, -7}), (std::vector<std::int64_t>{-7, 5}));
  EXPECT_EQ(extremes_of<std::uint64_t>({3, ~0ULL}), (std::vector<std::uint64_t>{0, ~0ULL}));
  EXPECT_EQ(extremes_of<double>({-0.5, 2, -1.5}), (std::vector<double>{-1.5, 2}));
}

TEST(backend, an_impossible_array_is_refused) {
  EXPECT_THROW(make_array<std::uint64_t>(std::size_t{1} << 62), out_of_memory);
}

}  // namespace
}  // namespace vespid::detail
