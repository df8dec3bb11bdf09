// Scan and reduction on the GPU. backend.hpp has the contract.
//
// Each block takes one stretch of the input. A first kernel totals the stretches; a second starts
// each block from the totals before it. A reduction needs only the first, whose last block combines
// the totals. The order of the additions is fixed, so floating-point results repeat.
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

/// Whether all other blocks have called this already. What their first threads wrote before the
/// call can then be read. The last block leaves `finished` at 0 for the next kernel.
__device__ inline bool finishes_last(unsigned* finished) {
  bool is_last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  return __syncthreads_or(is_last ? 1 : 0) != 0;
}

/// Writes each block's total, and unless `result` is null the total of those.
template <class T, class ValueAt, class Combine>
__global__ void VESPID_BLOCK(scan_tuning::threads, scan_tuning::warps * sizeof(T))
    reduce_kernel(stretches input, T identity, const __grid_constant__ ValueAt value_at,
                  Combine combine, T* totals, unsigned* finished, T* result) {
  const T own = reduce_in_block(input.begin(), input.end(), identity, value_at, combine);
  if (threadIdx.x == 0) totals[blockIdx.x] = own;
  if (result == nullptr || !finishes_last(finished)) return;
  const T total = reduce_in_block(0, gridDim.x, identity, element_of<T>{totals}, combine);
  if (threadIdx.x == 0) *result = total;
}

template <class T, class ValueAt, class Consume>
__global__ void VESPID_BLOCK(scan_tuning::threads, scan_tuning::warps * sizeof(T))
    scan_kernel(stretches input, const T* totals, const __grid_constant__ ValueAt value_at,
                const __grid_constant__ Consume consume, T* result) {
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
  if (result != nullptr && input.end() == input.count && threadIdx.x == 0) *result = carry;
}

template <class T>
T* block_totals() {
  static_assert(sizeof(T) * scan_tuning::most_blocks <= cuda_context::partials_bytes);
  return static_cast<T*>(current_cuda_context().partials);
}

template <class T>
T* pinned_result() {
  static_assert(sizeof(T) <= cuda_context::pinned_result_bytes);
  return static_cast<T*>(current_cuda_context().pinned_result);
}

/// The total goes to `result`, unless that is null.
template <class T, class ValueAt, class Consume>
void scan(std::size_t count, const ValueAt& value_at, const Consume& consume, T* result = nullptr) {
  const stretches input(count);
  T* const totals = block_totals<T>();
  if (input.blocks() > 1) {
    launch(reduce_kernel<T, ValueAt, std::plus<>>, input.blocks() - 1, scan_tuning::threads, input,
           T{}, value_at, std::plus<>{}, totals, nullptr, nullptr);
  }
  launch(scan_kernel<T, ValueAt, Consume>, input.blocks(), scan_tuning::threads, input, totals,
         value_at, consume, result);
}

template <class T, class ValueAt, class Consume>
T scan_to_total(std::size_t count, const ValueAt& value_at, const Consume& consume) {
  if (count == 0) return T{};
  scan<T>(count, value_at, consume, pinned_result<T>());
  cuda_runtime().finish();
  return *pinned_result<T>();
}

template <class T, class ValueAt, class Combine = std::plus<>>
T reduce(std::size_t count, T identity, const ValueAt& value_at, Combine combine = {}) {
  if (count == 0) return identity;
  const stretches input(count);
  T* const result = pinned_result<T>();
  const bool is_one_block = input.blocks() == 1;
  launch(reduce_kernel<T, ValueAt, Combine>, input.blocks(), scan_tuning::threads, input, identity,
         value_at, combine, is_one_block ? result : block_totals<T>(),
         current_cuda_context().finished_blocks, is_one_block ? nullptr : result);
  cuda_runtime().finish();
  return *result;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
