// All but short inputs are first split on their highest bits: within the mergesort's one launch if
// they fit that launch, and else by radix passes, each of which does the work of eight merge
// passes. The mergesort then orders all the other bits.
#include <vespid/parallel/detail/sort.hpp>

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <functional>
#include <utility>

#include <vespid/parallel/detail/sort/seams.cuh>
#include <vespid/parallel/detail/sort/split.cuh>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

using key = std::uint64_t;

template <class Value>
void split_on_high_bits(double_buffer<key>& keys, double_buffer<Value>& values, std::size_t count,
                        unsigned key_bits) {
  constexpr unsigned bits_per_pass = 8;
  // With buckets of at most this many keys on average, a seam fits a tile.
  constexpr std::size_t keys_per_bucket = 2048;
  const unsigned bits = round_up(merge_passes(count / keys_per_bucket + 2), bits_per_pass);
  const auto end_bit = static_cast<int>(std::clamp(key_bits, bits, 64U));
  const int begin_bit = end_bit - static_cast<int>(bits);

  cub::DoubleBuffer<key> cub_keys(keys.current, keys.spare);
  cub::DoubleBuffer<Value> cub_values(values.current, values.spare);
  std::size_t bytes = 0;
  const auto call_cub = [&](void* scratch) {
    if constexpr (sort_buffer<key, Value>::has_values) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, cub_keys, cub_values, count, begin_bit,
                                             end_bit, cudaStreamPerThread);
    } else {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, cub_keys, count, begin_bit, end_bit,
                                            cudaStreamPerThread);
    }
  };
  check_cuda(call_cub(nullptr), "sizing a radix pass");
  check_cuda(call_cub(make_array<std::byte>(bytes).data()), "launching a radix pass");
  if (cub_keys.Current() != keys.current) {
    std::swap(keys.current, keys.spare);
    std::swap(values.current, values.spare);
  }
}

template <class Value>
void sort(double_buffer<key>& keys, double_buffer<Value>& values, std::size_t count,
          unsigned key_bits) {
  using job = sort_job<key, Value, std::less<>>;
  const auto current_job = [&] {
    return job{{keys.current, values.current}, {keys.spare, values.spare}, count, {}};
  };
  if (try_sort_in_one_launch(current_job(), [&](auto tuning) {
        return try_split_sort<decltype(tuning)>(current_job(), key_bits);
      })) {
    return;
  }
  split_on_high_bits(keys, values, count, key_bits);
  sort_nearly_sorted<tuning_for<nearly_sorted_tuning, job>, tuning_for<seam_tuning, job>>(
      current_job());
}

}  // namespace

void sort_keys(double_buffer<key>& keys, std::size_t count, unsigned key_bits) {
  double_buffer<no_value> none{};
  sort(keys, none, count, key_bits);
}

void sort_pairs(double_buffer<key>& keys, double_buffer<std::uint32_t>& values, std::size_t count,
                unsigned key_bits) {
  sort(keys, values, count, key_bits);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
