#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/sort.hpp>

#include "test_device.hpp"

namespace vespid::detail {
namespace {

using key = std::uint64_t;

constexpr unsigned key_bits = 32 + 20;
constexpr key dropped = ~key{0};

struct key_pattern {
  const char* name;
  key (*at)(std::size_t i);
};

const key_pattern patterns[] = {
    {"uniform", [](std::size_t i) { return mix(i) >> (64 - key_bits); }},
    {"hubs", [](std::size_t i) { return (mix(i) >> 44 >> (i % 21)) << 32 | mix(~i) % 5000; }},
    {"some_dropped", [](std::size_t i) { return mix(i) % 5 < 2 ? dropped : mix(i) >> 12; }},
    {"few_values", [](std::size_t i) { return mix(i) % 3 << 40; }},
    {"equal", [](std::size_t) { return dropped; }},
    {"rising", [](std::size_t i) { return key{i / 2} << 28; }},
    {"falling", [](std::size_t i) { return (key{1} << key_bits) - 1 - (key{i / 2} << 20); }},
    // Buckets of a split that are about as long as a tile, and ones whose counts wrap to nothing.
    {"full_buckets", [](std::size_t i) { return (i * 7 % 304) << (key_bits - 10) | mix(i) % 999; }},
    {"wrapping_counts",
     [](std::size_t i) { return key{i < 65'536 ? 3 : 4 + i % 1000} << (key_bits - 10); }},
    {"past_the_hint", [](std::size_t i) { return mix(i); }},
    {"rarely_past_the_hint", [](std::size_t i) { return mix(i) >> (i % 9973 == 0 ? 0 : 12); }},
};

/// A double buffer that starts with a copy of `values`.
template <class T>
struct owned_buffers {
  explicit owned_buffers(const std::vector<T>& values)
      : first(this_device(), std::span(values)), second(make_array<T>(values.size())) {}

  [[nodiscard]] std::vector<T> result() const {
    return (buffers.current == first.data() ? first : second).to_host();
  }

  device_array<T> first;
  device_array<T> second;
  double_buffer<T> buffers{first.data(), second.data()};
};

/// Whether `places` lists each place of `input` once, by key and then by place.
bool is_stable_order(const std::vector<std::uint32_t>& places, const std::vector<key>& input,
                     const std::vector<key>& sorted) {
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (places[i] >= input.size() || input[places[i]] != sorted[i]) return false;
    if (i == 0 || sorted[i - 1] < sorted[i]) continue;
    if (sorted[i - 1] > sorted[i] || places[i - 1] >= places[i]) return false;
  }
  return true;
}

class sorting : public testing::TestWithParam<key_pattern> {
 protected:
  static void check(std::size_t length, unsigned hint = key_bits) {
    SCOPED_TRACE(length);
    std::vector<key> input(length);
    std::vector<std::uint32_t> places(length);
    for (std::size_t i = 0; i < length; ++i) input[i] = GetParam().at(i);
    std::iota(places.begin(), places.end(), 0);

    owned_buffers keys(input);
    owned_buffers values(places);
    sort_pairs(keys.buffers, values.buffers, length, hint);
    const auto sorted = keys.result();
    EXPECT_TRUE(is_stable_order(values.result(), input, sorted));

    owned_buffers alone(input);
    sort_keys(alone.buffers, length, hint);
    EXPECT_TRUE(alone.result() == sorted);
  }
};

TEST_P(sorting, is_stable_at_any_length) {
  for (const std::size_t length : {0, 1, 2, 7, 33, 1000, 2047, 2048, 2049, 4097, 8192, 20'011}) {
    check(length);
  }
}

TEST_P(sorting, is_stable_on_long_inputs) {
  if (test::test_device().kind() == device_kind::cpu) GTEST_SKIP() << "one method for all lengths";
  for (const std::size_t length : {17'000, 140'000}) check(length);
  if (test::runs_slowly()) return;
  for (const std::size_t length : {100'000, 700'001, 1'200'000, 3'000'001}) check(length);
}

TEST_P(sorting, survives_any_hint) {
  const bool on_gpu = test::test_device().kind() == device_kind::cuda;
  for (const unsigned hint : {0, 5, 64, 65}) {
    check(on_gpu ? 17'000 : 100, hint);
    if (on_gpu && !test::runs_slowly()) check(1'500'000, hint);
  }
}

INSTANTIATE_TEST_SUITE_P(keys, sorting, testing::ValuesIn(patterns),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace vespid::detail
