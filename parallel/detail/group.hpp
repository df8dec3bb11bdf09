// A group is a set of lanes that work together: a warp on the GPU, one lane on the CPU.
//
//   group::size, rank()    the number of lanes, and this lane's
//   ballot(vote)           a bit for each lane that voted true
//   match(value)           a bit for each lane that gave the same value
//   shuffle(value, lane)   that lane's value
//   sync()                 orders one lane's writes before another's reads
//   active_lanes()         a free function: a group of the lanes that are here together now
//   pause()                a free function, which every waiting loop must call
//
// Every lane of a group must make the same calls in the same order, here and in the functions
// below. Lanes with nothing to do take part with a neutral value.
#pragma once

#include <cstdint>
#include <functional>

#include <vespid/parallel/detail/arithmetic.hpp>

#ifdef __CUDACC__
#include <vespid/parallel/detail/cuda/group.cuh>
#elif defined(VESPID_EMULATED_WARPS)
#include <vespid/parallel/detail/cpu/emulated_group.hpp>
#else
#include <vespid/parallel/detail/cpu/group.hpp>
#endif

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct minimum {
  template <class T>
  VESPID_HOST_DEVICE T operator()(T a, T b) const {
    return b < a ? b : a;
  }
};

struct maximum {
  template <class T>
  VESPID_HOST_DEVICE T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};

template <class Group>
VESPID_DEVICE bool any(Group lanes, bool vote) {
  return lanes.ballot(vote) != 0;
}

/// How many of the lanes in `mask` come before this one.
template <class Group>
VESPID_DEVICE unsigned rank_among(Group lanes, std::uint32_t mask) {
  return count_bits(mask & ((1U << lanes.rank()) - 1));
}

/// The sum of the values of this lane and all before it.
template <class T>
VESPID_DEVICE T inclusive_sum(group lanes, T value) {
  VESPID_UNROLL
  for (unsigned distance = 1; distance < group::size; distance *= 2) {
    const T earlier = lanes.shuffle(value, lanes.rank() - distance);
    if (lanes.rank() >= distance) value = earlier + value;
  }
  return value;
}

/// All lanes' values combined, for every lane. `combine` must be commutative.
template <class T, class Combine = std::plus<>>
VESPID_DEVICE T reduce_lanes(group lanes, T value, Combine combine = {}) {
  VESPID_UNROLL
  for (unsigned distance = group::size / 2; distance > 0; distance /= 2) {
    value = combine(value, lanes.shuffle(value, lanes.rank() ^ distance));
  }
  return value;
}

/// Runs `compute` on the first lane alone, and gives every lane the result.
template <class Group, class Compute>
VESPID_DEVICE auto once(Group lanes, Compute compute) {
  decltype(compute()) result{};
  if (lanes.rank() == 0) result = compute();
  return lanes.shuffle(result, 0);
}

/// partition_point by a whole group, which cuts the range into more than two parts at each step.
template <class Predicate>
VESPID_DEVICE std::uint32_t partition_point_together(group lanes, std::uint32_t begin,
                                                     std::uint32_t end, Predicate holds) {
  while (begin < end) {
    const std::uint32_t step = (end - begin) / (group::size + 1) + 1;
    const std::uint32_t probe = begin + (lanes.rank() + 1) * step - 1;
    begin += step * count_bits(lanes.ballot(probe < end && holds(probe)));
    end = minimum{}(end, begin + step - 1);
  }
  return begin;
}

/// One of the items that share_items distributes.
struct shared_item {
  unsigned owner;       ///< The lane that brought the item.
  std::uint32_t index;  ///< The item's place among that lane's items.
  bool exists;          ///< False for the lanes left over in the last round.
};

/// Each lane brings `count` items, and the group distributes all of them evenly over its lanes, by
/// a load-balancing search. Every lane calls visit(shared_item) in every round, so `visit` may use
/// collectives.
template <class Visit>
VESPID_DEVICE void share_items(group lanes, std::uint32_t count, Visit visit) {
  const std::uint32_t begin = inclusive_sum(lanes, count) - count;
  const std::uint32_t total = lanes.shuffle(begin + count, group::size - 1);
  for (std::uint32_t round = 0; round < total; round += group::size) {
    const std::uint32_t item = round + lanes.rank();
    unsigned owner = 0;
    VESPID_UNROLL
    for (unsigned step = group::size / 2; step > 0; step /= 2) {
      if (lanes.shuffle(begin, owner + step) <= item) owner += step;
    }
    visit(shared_item{owner, item - lanes.shuffle(begin, owner), item < total});
  }
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
