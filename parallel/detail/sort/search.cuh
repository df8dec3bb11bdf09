// Searches in global memory, whose time depends on the round trips to memory and not on the
// comparisons.
#pragma once

#include <algorithm>
#include <cstddef>

#include <vespid/parallel/detail/group.hpp>
#include <vespid/parallel/detail/sort/merge_path.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// partition_point by `Lanes` neighbouring lanes, which try that many places in each round trip.
template <unsigned Lanes>
struct shared_search {
  static_assert(Lanes > 1 && group::size % Lanes == 0);

  template <class Predicate>
  __device__ std::size_t operator()(std::size_t begin, std::size_t end, Predicate holds) const {
    const unsigned lane = group{}.rank();
    const unsigned team = ~0U >> (group::size - Lanes) << (lane / Lanes * Lanes);
    while (begin < end) {
      const std::size_t step = divide_up(end - begin, Lanes);
      const std::size_t i = begin + (lane % Lanes + 1) * step - 1;
      begin += count_bits(__ballot_sync(team, i < end && holds(i))) * step;
      end = std::min(end, begin + step - 1);
    }
    return begin;
  }
};

using warp_search = shared_search<group::size>;

struct two_answers {
  std::size_t first;
  std::size_t second;
};

/// Has one warp compute find(false) while another computes find(true), and tells the whole block.
/// Put a barrier between two calls.
template <class Find>
__device__ two_answers find_two(const Find& find) {
  __shared__ std::size_t answers[2];
  if (const unsigned warp = threadIdx.x / group::size; warp < 2) {
    const std::size_t answer = find(warp == 1);
    if (group{}.rank() == 0) answers[warp] = answer;
  }
  __syncthreads();
  return {answers[0], answers[1]};
}

/// The inputs that the merge of `runs` takes for up to `most` outputs from number `first` on.
template <class Key, class Less>
__device__ run_pair find_inputs(const Key* keys, const run_pair& runs, std::size_t first,
                                std::size_t most, const Less& less) {
  const std::size_t last = std::min(first + most, runs.size());
  const two_answers splits = find_two([&](bool second) {
    return merge_path(second ? last : first, keys, runs, less, warp_search{});
  });
  return runs.part(first, splits.first, last, splits.second);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
