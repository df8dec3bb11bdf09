// A stable mergesort whose merges are free of bank conflicts on the GPU. See docs/mergesort.md.
//
// In a file that nvcc compiles, these functions sort the memory of a GPU on that GPU. In any other
// file they sort host memory on the CPU.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <type_traits>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/interruption.hpp>
#include <vespid/parallel/error.hpp>

#ifdef __CUDACC__
#include <vespid/parallel/detail/sort/gpu_passes.cuh>
#else
#include <vespid/parallel/detail/sort/cpu_passes.hpp>
#endif

namespace vespid {
namespace detail {

template <class T>
concept sortable = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> &&
                   !std::is_const_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

inline namespace VESPID_BACKEND {

inline device device_for_sorting(const void* keys, const void* values) {
  const device where = device_holding(keys);
  if (where.kind() != this_backend::kind) {
    throw invalid_input(where.kind() == device_kind::cpu
                            ? "mergesort: the keys are in host memory, but a call that nvcc "
                              "compiles sorts the memory of a GPU"
                            : "mergesort: the keys are on a GPU, so nvcc must compile the call");
  }
  if (values != nullptr && device_holding(values) != where) {
    throw invalid_input("mergesort: the keys are on " + where.name() + ", but the values are on " +
                        device_holding(values).name());
  }
  return where;
}

/// With a NaN among the keys the searches would contradict each other, and keys would be lost.
template <class Key>
void refuse_nan(const Key* keys, std::size_t count) {
  const auto place_if_nan = [keys, count]
      VESPID_DEVICE(std::size_t i) { return std::isnan(keys[i]) ? i : count; };
  if (const std::size_t place = reduce(count, count, place_if_nan, minimum{}); place < count) {
    throw invalid_input("mergesort: key " + std::to_string(place) + " is NaN, which has no order");
  }
}

template <class Key, class Value, class Less>
void checked_mergesort(sort_buffer<Key, Value> input, std::size_t count, const Less& less,
                       stream work) {
  if (count == 0) return;
  const device where = device_for_sorting(input.keys, input.values);
  const device_scope scope(where);
  const uninterruptible keys_are_moving;
  scope->wait_for(work);
  if constexpr (std::is_floating_point_v<Key> && is_standard_order<Less, Key>) {
    refuse_nan(input.keys, count);
  }
  device_array<Key> spare_keys(where, count);
  device_array<Value> spare_values(where, input.has_values ? count : 0);
  run_mergesort(
      sort_job<Key, Value, Less>{input, {spare_keys.data(), spare_values.data()}, count, less});
  scope->finish();
}

}  // namespace VESPID_BACKEND
}  // namespace detail

inline namespace VESPID_BACKEND {

/// Sorts `keys` in place; equal keys keep their order. `less` must be a strict weak order that can
/// run where the keys are. Throws invalid_input or out_of_memory with the keys as they were.
template <detail::sortable Key, std::size_t Extent, class Less = std::less<>>
void mergesort(std::span<Key, Extent> keys, Less less = {}, stream work = {}) {
  detail::checked_mergesort<Key, detail::no_value>({keys.data(), nullptr}, keys.size(), less, work);
}

/// As mergesort, and each value moves with its key. The two arrays must not overlap.
template <detail::sortable Key, std::size_t KeyExtent, detail::sortable Value,
          std::size_t ValueExtent, class Less = std::less<>>
void mergesort_pairs(std::span<Key, KeyExtent> keys, std::span<Value, ValueExtent> values,
                     Less less = {}, stream work = {}) {
  if (keys.size() != values.size()) {
    throw invalid_input("mergesort: there are " + std::to_string(keys.size()) + " keys, but " +
                        std::to_string(values.size()) + " values");
  }
  detail::checked_mergesort<Key, Value>({keys.data(), values.data()}, keys.size(), less, work);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid
