// Groups on the GPU: a warp, and a block. group.hpp has the contract.
#pragma once

#include <cstdint>
#include <cstring>

#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

__device__ inline void pause() { __nanosleep(32); }

__device__ inline unsigned lane_in_warp() {
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

/// Some lanes of one warp. A lane's rank is its place in the warp, so ranks may have gaps.
class masked_warp {
 public:
  __device__ explicit masked_warp(std::uint32_t mask) : mask_(mask) {}

  [[nodiscard]] __device__ unsigned rank() const { return lane_in_warp(); }
  __device__ void sync() const { __syncwarp(mask_); }
  [[nodiscard]] __device__ std::uint32_t ballot(bool vote) const {
    return __ballot_sync(mask_, vote);
  }
  template <class Integer>
  [[nodiscard]] __device__ std::uint32_t match(Integer value) const {
    return __match_any_sync(mask_, value);
  }

  template <class T>
  [[nodiscard]] __device__ T shuffle(T value, unsigned lane) const {
    std::uint32_t words[divide_up(sizeof(T), sizeof(std::uint32_t))] = {};
    memcpy(words, static_cast<const void*>(&value), sizeof(T));
    VESPID_UNROLL
    for (std::uint32_t& word : words) word = __shfl_sync(mask_, word, static_cast<int>(lane));
    memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }

 private:
  std::uint32_t mask_;
};

/// The lanes that happen to be at this instruction together.
///
/// The lane's own bit is in the mask already. Adding the bit again stops ptxas from taking the mask
/// for one that all running lanes share. That assumption is false once two such sets, which came
/// here at different times, have fallen into step: each would then count the other's votes.
__device__ inline masked_warp active_lanes() {
  return masked_warp(__activemask() | 1U << lane_in_warp());
}

/// A whole warp of a one-dimensional block.
class group {
 public:
  static constexpr unsigned size = 32;

  [[nodiscard]] __device__ unsigned rank() const { return threadIdx.x % size; }
  __device__ void sync() const { all().sync(); }
  [[nodiscard]] __device__ std::uint32_t ballot(bool vote) const { return all().ballot(vote); }
  [[nodiscard]] __device__ std::uint32_t match(std::uint32_t value) const {
    return all().match(value);
  }

  template <class T>
  [[nodiscard]] __device__ T shuffle(T value, unsigned lane) const {
    return all().shuffle(value, lane);
  }

 private:
  __device__ static masked_warp all() { return masked_warp(~0U); }
};

/// A whole one-dimensional block, for operations that need only rank, sync and shuffle.
template <unsigned Threads>
class block_group {
 public:
  static constexpr unsigned size = Threads;

  [[nodiscard]] __device__ unsigned rank() const { return threadIdx.x; }
  __device__ void sync() const { __syncthreads(); }

  /// Every thread must name the same `lane`.
  template <class T>
  [[nodiscard]] __device__ T shuffle(T value, unsigned lane) const {
    __shared__ alignas(T) unsigned char shared[sizeof(T)];
    if (rank() == lane) memcpy(shared, &value, sizeof(T));
    sync();
    memcpy(&value, shared, sizeof(T));
    sync();
    return value;
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
