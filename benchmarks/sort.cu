// sort/u64/ and sort/u32/: the public mergesort, against CUB's merge sort.
// sort/batch/: the sort of a graph's batch, radix split included, against CUB's radix sort.
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <span>

#include <vespid/parallel/detail/sort.hpp>
#include <vespid/parallel/mergesort.hpp>

#include "call_cub.cuh"
#include "cases.hpp"
#include "event_clock.cuh"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

template <class Key>
std::uint64_t count_differences(const Key* a, const Key* b, std::size_t count) {
  return detail::reduce(count, std::uint64_t{0},
                        [=] __device__(std::size_t i) { return std::uint64_t{a[i] != b[i]}; });
}

/// Times sorts of one input, and checks that they all agree with the first.
template <class Key>
class contest {
 public:
  using buffers = detail::double_buffer<Key>;

  contest(device_array<Key> input, outcome& result) : input_(std::move(input)), result_(result) {}

  template <class Sort>
  double time(Sort sort) {
    auto first = detail::make_array<Key>(size());
    auto second = detail::make_array<Key>(size());
    buffers keys{};
    const double ms = median_of_rounds([&](int) {
      keys = {first.data(), second.data()};
      detail::cuda_runtime().copy(keys.current, input_.data(), size() * sizeof(Key));
      return device_ms([&] { sort(keys); });
    });
    if (sorted_.empty()) sorted_ = {input_.device(), std::span<const Key>(keys.current, size())};
    result_.expect_equal("keys on which the sorts differ",
                         count_differences(keys.current, sorted_.data(), size()), 0);
    return ms;
  }

  double time_mergesort() {
    return time([&](buffers& keys) { mergesort(std::span(keys.current, size())); });
  }

  double time_cub_merge_sort() {
    return time([&](buffers& keys) {
      call_cub([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
        return cub::DeviceMergeSort::SortKeys(
            scratch, bytes, keys.current, static_cast<int>(size()), cuda::std::less<>{}, stream);
      });
    });
  }

  double time_cub_radix_sort(int key_bits = 8 * sizeof(Key)) {
    return time([&](buffers& keys) {
      cub::DoubleBuffer<Key> both(keys.current, keys.spare);
      call_cub([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, static_cast<int>(size()), 0,
                                              key_bits, stream);
      });
      keys.current = both.Current();
    });
  }

 private:
  [[nodiscard]] std::size_t size() const { return input_.size(); }

  device_array<Key> input_;
  device_array<Key> sorted_;
  outcome& result_;
};

template <class Key>
device_array<Key> random_keys(std::size_t count) {
  return detail::tabulate<Key>(
      count, [] __device__(std::size_t i) { return static_cast<Key>(detail::mix(i)); });
}

/// An input against mergesorts whose threads merge 17 keys each, as CUB's do. In every merge of
/// whole warps, each even lane takes 17 keys from one run and the next lane 15 more, so that half
/// of the lanes read one bank at every step. Warps favour the two runs in turn.
struct adversary {
  static constexpr std::uint32_t warp_keys = 32 * 17;
  static constexpr unsigned merges = 17;
  static constexpr std::size_t count = std::size_t{warp_keys} << merges;

  /// Follows the key at place `i` of the input through all merges, to its rank.
  __device__ std::uint32_t operator()(std::size_t i) const {
    const auto run = static_cast<std::uint32_t>(i / warp_keys);
    std::uint32_t rank = shuffled(i % warp_keys, run);
    for (unsigned merge = 0; merge < merges; ++merge) {
      rank =
          (rank / warp_keys * 2 * warp_keys) + place_in_merge(rank % warp_keys, run >> merge & 1);
    }
    return rank;
  }

  /// Where two warps put key `j` of the warp_keys that they take from run `side`.
  static __device__ std::uint32_t place_in_merge(std::uint32_t j, std::uint32_t side) {
    constexpr std::uint32_t lane_pair_keys = 34;
    const std::uint32_t first_warp_takes = side == 0 ? warp_keys - 32 : 32;
    const std::uint32_t warp = j < first_warp_takes ? 0 : 1;
    const std::uint32_t k = j - (warp * first_warp_takes);
    return (warp * warp_keys) + (warp == side ? (k / 32 * lane_pair_keys) + (k % 32)
                                              : (k / 2 * lane_pair_keys) + 32 + (k % 2));
  }

  /// A random permutation of the numbers below warp_keys: a Feistel network on 10 bits, repeated
  /// until it lands in range.
  static __device__ std::uint32_t shuffled(std::uint32_t j, std::uint64_t seed) {
    for (unsigned step = 0; step == 0 || step % 4 != 0 || j >= warp_keys; ++step) {
      j = (j % 32 * 32) +
          ((j / 32) ^ (detail::mix((seed * 128) + (step % 4 * 32) + (j % 32)) % 32));
    }
    return j;
  }
};

template <class Key>
void measure_mergesort(device_array<Key> input, outcome& result) {
  contest<Key> sorts(std::move(input), result);
  result.baseline = sorts.time_cub_merge_sort();
  result.figure = sorts.time_mergesort();
  result.note = "radix sort " + decimal(sorts.time_cub_radix_sort());
}

void measure_adversarial(outcome& result) {
  outcome on_random;
  measure_mergesort(random_keys<std::uint32_t>(adversary::count), on_random);
  measure_mergesort(detail::tabulate<std::uint32_t>(adversary::count, adversary{}), result);
  result.expect(on_random.fault.empty(), on_random.fault);
  result.note += "; on random keys " + decimal(on_random.figure) + ", baseline " +
                 decimal(on_random.baseline.value_or(0));
}

device_array<std::uint64_t> batch_keys(const pairs& batch) {
  return detail::tabulate<std::uint64_t>(
      batch.sources.size(),
      [sources = batch.sources.data(), targets = batch.targets.data()] __device__(std::size_t i) {
        return std::uint64_t{sources[i]} << 32 | targets[i];
      });
}

void add_random(std::size_t count) {
  add_case("sort/u64/" + power_of_ten(count), [count](outcome& result) {
    measure_mergesort(random_keys<std::uint64_t>(count), result);
  });
}

void add_batch(const std::string& prefix, graph_kind kind, std::size_t count) {
  add_case(prefix + power_of_ten(count), [=](outcome& result) {
    constexpr int key_bits = 32 + kron21.scale;
    contest<std::uint64_t> sorts(batch_keys(draw_pairs({kind, 100, kron21.scale, count})), result);
    result.baseline = sorts.time_cub_radix_sort(key_bits);
    result.figure = sorts.time([&](auto& keys) { detail::sort_keys(keys, count, key_bits); });
  });
}

void add_all() {
  add_random(100'000);
  add_random(1'000'000);
  add_random(10'000'000);
  add_case("sort/u32/adversarial", measure_adversarial);
  for (const std::size_t count : {1'000, 100'000, 1'000'000, 10'000'000, 100'000'000}) {
    add_batch("sort/batch/uniform/", graph_kind::urand, count);
    add_batch("sort/batch/skewed/", graph_kind::kron, count);
  }
}

const family sorts(add_all);

}  // namespace
}  // namespace vespid::bench
