// Scan and reduction on the GPU. backend.hpp has the contract.
//
// Each block takes one stretch of the input. A first kernel totals the stretches; a second starts
// each block from the totals before it. The order of the additions is fixed, so floating-point
// results repeat.
#pragma once

#include <algorithm>
#include <cstddef>

#include <vespid/parallel/detail/cuda/launch.cuh>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct scan_tuning {
  static constexpr unsigned threads = 512;
  static constexpr unsigned warps = threads / group::size;
  static constexpr std::size_t most_blocks = 1024;
  /// Up to this many items, a second launch costs more than it saves.
  static constexpr std::size_t single_block_items = 2048;
};

struct stretches {
  std::size_t count;
  std::size_t length;

  explicit stretches(std::size_t items)
      : count(items),
        length(items <= scan_tuning::single_block_items
                   ? scan_tuning::single_block_items
                   : round_up(divide_up(items, scan_tuning::most_blocks), scan_tuning::threads)) {}

  [[nodiscard]] std::size_t blocks() const { return divide_up(count, length); }
  [[nodiscard]] __device__ std::size_t begin() const { return blockIdx.x * length; }
  [[nodiscard]] __device__ std::size_t end() const { return std::min(begin() + length, count); }
};

/// Gives lane k of every warp the `value` of warp k's last lane. Lanes past the number of warps get
/// `rest`.
template <class T>
__device__ T gather_warps(T value, T rest) {
  __shared__ alignas(T) unsigned char storage[scan_tuning::warps * sizeof(T)];
  T* const values = reinterpret_cast<T*>(storage);
  const unsigned lane = group{}.rank();
  if (lane == group::size - 1) values[threadIdx.x / group::size] = value;
  __syncthreads();
  if (lane < scan_tuning::warps) rest = values[lane];
  __syncthreads();
  return rest;
}

/// value_at(i) combined over [begin, end), for every thread of the block.
template <class T, class ValueAt, class Combine>
__device__ T reduce_in_block(std::size_t begin, std::size_t end, T identity,
                             const ValueAt& value_at, Combine combine) {
  T own = identity;
#pragma unroll 4
  for (std::size_t i = begin + threadIdx.x; i < end; i += scan_tuning::threads) {
    own = combine(own, value_at(i));
  }
  return reduce_lanes(group{}, gather_warps(reduce_lanes(group{}, own, combine), identity),
                      combine);
}

template <class T>
struct element_of {
  const T* values;
  __device__ T operator()(std::size_t i) const { return values[i]; }
};

template <class T, class ValueAt, class Combine>
__global__ void VESPID_BLOCK(scan_tuning::threads, scan_tuning::warps * sizeof(T))
    reduce_kernel(stretches input, T identity, const __grid_constant__ ValueAt value_at,
                  Combine combine, T* totals) {
  const T total = reduce_in_block(input.begin(), input.end(), identity, value_at, combine);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <class T, class ValueAt, class Consume>
__global__ void VESPID_BLOCK(scan_tuning::threads, scan_tuning::warps * sizeof(T))
    scan_kernel(stretches input, const T* totals, const __grid_constant__ ValueAt value_at,
                const __grid_constant__ Consume consume) {
  const group lanes;
  T carry = reduce_in_block(0, blockIdx.x, T{}, element_of<T>{totals}, std::plus<>{});
  for (std::size_t first = input.begin(); first < input.end(); first += scan_tuning::threads) {
    const std::size_t i = first + threadIdx.x;
    const T own = i < input.end() ? value_at(i) : T{};
    const T in_warp = inclusive_sum(lanes, own);
    const T by_warp = inclusive_sum(lanes, gather_warps(in_warp, T{}));
    const unsigned warp = threadIdx.x / group::size;
    const T earlier_warps = lanes.shuffle(by_warp, warp - 1);
    const T earlier_lanes = lanes.shuffle(in_warp, lanes.rank() - 1);
    T before = carry;
    if (warp > 0) before = before + earlier_warps;
    if (lanes.rank() > 0) before = before + earlier_lanes;
    if (i < input.end()) consume(i, before, own);
    carry = carry + lanes.shuffle(by_warp, scan_tuning::warps - 1);
  }
}

template <class T>
T* block_totals() {
  static_assert(sizeof(T) * scan_tuning::most_blocks <= cuda_context::partials_bytes);
  return static_cast<T*>(current_cuda_context().partials);
}

template <class T, class ValueAt, class Consume>
void scan(std::size_t count, const ValueAt& value_at, const Consume& consume) {
  const stretches input(count);
  T* const totals = block_totals<T>();
  if (input.blocks() > 1) {
    launch(reduce_kernel<T, ValueAt, std::plus<>>, input.blocks() - 1, scan_tuning::threads, input,
           T{}, value_at, std::plus<>{}, totals);
  }
  launch(scan_kernel<T, ValueAt, Consume>, input.blocks(), scan_tuning::threads, input, totals,
         value_at, consume);
}

template <class T, class ValueAt, class Combine = std::plus<>>
T reduce(std::size_t count, T identity, const ValueAt& value_at, Combine combine = {}) {
  if (count == 0) return identity;
  const stretches input(count);
  T* const result = static_cast<T*>(current_cuda_context().pinned_result);
  T* const totals = input.blocks() > 1 ? block_totals<T>() : result;
  launch(reduce_kernel<T, ValueAt, Combine>, input.blocks(), scan_tuning::threads, input, identity,
         value_at, combine, totals);
  if (input.blocks() > 1) {
    launch(reduce_kernel<T, element_of<T>, Combine>, 1, scan_tuning::threads,
           stretches(input.blocks()), identity, element_of<T>{totals}, combine, result);
  }
  cuda_runtime().finish();
  return *result;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
