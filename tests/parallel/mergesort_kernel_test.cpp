#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

#include <vespid/parallel/mergesort.hpp>

#include "test_device.hpp"

namespace vespid {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class T>
device_array<T> on_device(const std::vector<T>& values) {
  return {test::test_device(), std::span(values)};
}

template <class T>
std::span<T> all_of(device_array<T>& array) {
  return {array.data(), array.size()};
}

/// On a GPU these reach every kernel: one tile, both sorts in one launch, and a launch a pass.
std::vector<std::size_t> lengths() {
  std::vector<std::size_t> all = {0, 1, 2, 3, 100, 1024, 1025, 9001};
  if (test::test_device().kind() == device_kind::cpu) return all;
  all.push_back(140'007);
  if (!test::runs_slowly()) all.push_back(2'500'001);
  return all;
}

template <class Key, class KeyAt>
std::vector<Key> make_keys(std::size_t length, KeyAt key_at) {
  std::vector<Key> keys(length);
  for (std::size_t i = 0; i < length; ++i) keys[i] = key_at(detail::mix(i));
  return keys;
}

/// Compares bytes, since the point of stability is keys that are equal but not the same.
template <class Key, class Less, class KeyAt>
void expect_keys_as_stable_sort(Less less, KeyAt key_at) {
  for (const std::size_t length : lengths()) {
    auto expected = make_keys<Key>(length, key_at);
    auto keys = on_device(expected);
    mergesort(all_of(keys), less);
    std::stable_sort(expected.begin(), expected.end(), less);
    const auto sorted = keys.to_host();
    EXPECT_TRUE(length == 0 ||
                std::memcmp(sorted.data(), expected.data(), length * sizeof(Key)) == 0)
        << length << " keys";
  }
}

TEST(mergesort, orders_32_bit_keys) {
  expect_keys_as_stable_sort<std::int32_t>(
      std::less<>{}, [](std::uint64_t bits) { return static_cast<std::int32_t>(bits); });
}

TEST(mergesort, orders_64_bit_keys_downward) {
  expect_keys_as_stable_sort<std::uint64_t>(std::greater<>{},
                                            [](std::uint64_t bits) { return bits >> (bits % 64); });
}

struct parcel {
  std::uint32_t priority = 0;
  std::uint32_t content = 0;
};

struct by_remainder {
  std::uint32_t divisor;
  VESPID_HOST_DEVICE bool operator()(const parcel& a, const parcel& b) const {
    return a.priority % divisor < b.priority % divisor;
  }
};

TEST(mergesort, is_stable_under_a_comparator_with_state) {
  expect_keys_as_stable_sort<parcel>(
      by_remainder{7}, [](std::uint64_t bits) { return std::bit_cast<parcel>(bits); });
}

TEST(mergesort, moves_values_with_their_keys) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  static constexpr std::array choices = {-infinity, -1.5F, -0.0F, 0.0F, 1e-40F, 2.0F, infinity};
  for (const std::size_t length : lengths()) {
    const auto input =
        make_keys<float>(length, [](std::uint64_t bits) { return choices[bits % choices.size()]; });
    std::vector<std::uint64_t> places(length);
    std::iota(places.begin(), places.end(), 0);
    auto keys = on_device(input);
    auto values = on_device(places);
    mergesort_pairs(all_of(keys), all_of(values));

    std::stable_sort(places.begin(), places.end(),
                     [&](std::size_t a, std::size_t b) { return input[a] < input[b]; });
    EXPECT_TRUE(values.to_host() == places) << length << " pairs";
    EXPECT_TRUE(std::ranges::equal(keys.to_host(), places,
                                   [&](float key, std::size_t i) { return key == input[i]; }));
  }
}

TEST(mergesort, refuses_arrays_of_different_lengths) {
  auto keys = on_device<float>({2, 1, 3});
  auto values = on_device<std::uint64_t>({1, 2});
  EXPECT_THAT([&] { mergesort_pairs(all_of(keys), all_of(values)); },
              ThrowsMessage<invalid_input>(HasSubstr("3 keys, but 2 values")));
}

TEST(mergesort, refuses_nan_and_moves_nothing) {
  auto keys = on_device<float>({2, 1, std::numeric_limits<float>::quiet_NaN()});
  auto values = on_device<std::uint64_t>({0, 1, 2});
  EXPECT_THAT([&] { mergesort_pairs(all_of(keys), all_of(values)); },
              ThrowsMessage<invalid_input>(HasSubstr("key 2 is NaN")));
  EXPECT_THAT(values.to_host(), testing::ElementsAre(0, 1, 2));
}

TEST(mergesort, refuses_host_memory_on_a_gpu) {
  if (test::test_device().kind() == device_kind::cpu) GTEST_SKIP() << "needs a GPU";
  std::vector<std::int32_t> host_keys = {2, 1};
  EXPECT_THAT([&] { mergesort(std::span(host_keys)); },
              ThrowsMessage<invalid_input>(HasSubstr("host memory")));

  auto keys = on_device<float>({2, 1});
  std::vector<std::uint64_t> host_values = {0, 1};
  EXPECT_THAT([&] { mergesort_pairs(all_of(keys), std::span(host_values)); },
              ThrowsMessage<invalid_input>(HasSubstr("values are on cpu")));
}

TEST(mergesort, moves_nothing_if_memory_runs_out) {
  const auto input = make_keys<std::int32_t>(
      lengths().back(), [](std::uint64_t bits) { return static_cast<std::int32_t>(bits); });
  auto keys = on_device(input);
  int failures = 0;
  for (bool done = false; !done;) {
    detail::fail_allocations_after(failures);
    try {
      mergesort(all_of(keys));
      done = true;
    } catch (const out_of_memory&) {
      EXPECT_TRUE(keys.to_host() == input);
      ++failures;
    }
  }
  detail::fail_allocations_after(-1);
  EXPECT_GT(failures, 0);
  EXPECT_TRUE(std::ranges::is_sorted(keys.to_host()));
}

}  // namespace
}  // namespace vespid
