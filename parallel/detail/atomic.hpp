// Atomic access to plain memory, at device scope. Operations are relaxed unless an order is named.
// There are no fences: ThreadSanitizer does not understand them.
#pragma once

#include <type_traits>

#ifdef __CUDACC__
#include <cuda/atomic>
#else
#include <atomic>
#endif

#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

#ifdef __CUDACC__
namespace atomics = ::cuda::std;
template <class T>
using atomic_ref = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
#else
namespace atomics = ::std;
template <class T>
using atomic_ref = ::std::atomic_ref<T>;
#endif

using memory_order = atomics::memory_order;
inline constexpr memory_order relaxed = atomics::memory_order_relaxed;
inline constexpr memory_order acquire = atomics::memory_order_acquire;
inline constexpr memory_order release = atomics::memory_order_release;
inline constexpr memory_order acquire_release = atomics::memory_order_acq_rel;

template <class T>
using operand = std::type_identity_t<T>;

/// CUDA's atomic_ref reaches a narrow value through the whole word around it, which may end outside
/// the array. A volatile access has the value's own width, and is relaxed.
template <class T>
inline constexpr bool is_narrow_on_gpu =
#ifdef __CUDACC__
    sizeof(T) < 4;
#else
    false;
#endif

template <class T>
VESPID_DEVICE atomic_ref<T> atomically(T& place) {
  static_assert(!is_narrow_on_gpu<T>, "under 4 bytes, a GPU has only relaxed loads and stores");
  return atomic_ref<T>(place);
}

template <memory_order Order = relaxed, class T>
VESPID_DEVICE T atomic_load(const T& place) {
  if constexpr (is_narrow_on_gpu<T> && Order == relaxed) {
    return static_cast<const volatile T&>(place);
  } else {
    return atomically(const_cast<T&>(place)).load(Order);
  }
}

/// A load that may hit the multiprocessor's cache. It may give a value that another block has since
/// replaced, but never one from before the kernel.
template <class T>
VESPID_DEVICE T load_cached(const T& place) {
#ifdef __CUDACC__
  static_assert(!is_narrow_on_gpu<T>);
  return ::cuda::atomic_ref<T, ::cuda::thread_scope_block>(const_cast<T&>(place)).load(relaxed);
#else
  return atomic_load(place);
#endif
}

template <memory_order Order = relaxed, class T>
VESPID_DEVICE void atomic_store(T& place, operand<T> value) {
  if constexpr (is_narrow_on_gpu<T> && Order == relaxed) {
    static_cast<volatile T&>(place) = value;
  } else {
    atomically(place).store(value, Order);
  }
}

#ifdef __CUDACC__
// CUDA's built-in atomics are relaxed and at device scope too. Unlike atomic_ref, they compile to
// shared memory's own instructions where they can, and to instructions that return nothing where
// the old value is not used.
template <memory_order Order, class T>
inline constexpr bool is_built_in = Order == relaxed && std::is_integral_v<T> && sizeof(T) >= 4;

template <class T>
using built_in_word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class T>
__device__ built_in_word<T>* built_in_address(T& place) {
  return reinterpret_cast<built_in_word<T>*>(&place);
}

/// For the operations that compare, and so need the sign.
template <class T>
__device__ auto* ordered_address(T& place) {
  using word = built_in_word<T>;
  return reinterpret_cast<std::conditional_t<std::is_signed_v<T>, std::make_signed_t<word>, word>*>(
      &place);
}
#endif

// Each of the following operations returns the value that was there before.

template <memory_order Order = relaxed, class T>
VESPID_DEVICE T atomic_add(T& place, operand<T> value) {
#ifdef __CUDACC__
  if constexpr (is_built_in<Order, T>) return atomicAdd(built_in_address(place), value);
#endif
  return atomically(place).fetch_add(value, Order);
}

template <memory_order Order = relaxed, class T>
VESPID_DEVICE T atomic_subtract(T& place, operand<T> value) {
#ifdef __CUDACC__
  if constexpr (is_built_in<Order, T>)
    return atomicAdd(built_in_address(place), -built_in_word<T>(value));
#endif
  return atomically(place).fetch_sub(value, Order);
}

template <memory_order Order = relaxed, class T>
VESPID_DEVICE T atomic_or(T& place, operand<T> bits) {
#ifdef __CUDACC__
  if constexpr (is_built_in<Order, T>) return atomicOr(built_in_address(place), bits);
#endif
  return atomically(place).fetch_or(bits, Order);
}

template <memory_order Order = relaxed, class T>
VESPID_DEVICE T atomic_and(T& place, operand<T> bits) {
#ifdef __CUDACC__
  if constexpr (is_built_in<Order, T>) return atomicAnd(built_in_address(place), bits);
#endif
  return atomically(place).fetch_and(bits, Order);
}

template <memory_order Order = relaxed, class T>
VESPID_DEVICE T atomic_exchange(T& place, operand<T> value) {
#ifdef __CUDACC__
  if constexpr (is_built_in<Order, T>) return atomicExch(built_in_address(place), value);
#endif
  return atomically(place).exchange(value, Order);
}

template <memory_order Order = relaxed, class T>
VESPID_DEVICE T atomic_compare_exchange(T& place, operand<T> expected, operand<T> desired) {
#ifdef __CUDACC__
  if constexpr (is_built_in<Order, T>) return atomicCAS(built_in_address(place), expected, desired);
#endif
  atomically(place).compare_exchange_strong(expected, desired, Order);
  return expected;
}

template <class T>
VESPID_DEVICE T atomic_min(T& place, operand<T> value) {
#ifdef __CUDACC__
  if constexpr (is_built_in<relaxed, T>) return atomicMin(ordered_address(place), value);
  return atomically(place).fetch_min(value, relaxed);
#else
  T seen = atomic_load(place);
  while (value < seen && !atomically(place).compare_exchange_weak(seen, value, relaxed)) {
  }
  return seen;
#endif
}

template <class T>
VESPID_DEVICE T atomic_max(T& place, operand<T> value) {
#ifdef __CUDACC__
  if constexpr (is_built_in<relaxed, T>) return atomicMax(ordered_address(place), value);
  return atomically(place).fetch_max(value, relaxed);
#else
  T seen = atomic_load(place);
  while (value > seen && !atomically(place).compare_exchange_weak(seen, value, relaxed)) {
  }
  return seen;
#endif
}

// These two serve a place to which many threads offer values that seldom change it. A load first
// spares the place most of their atomic operations.

template <class T>
VESPID_DEVICE void lower_to(T& place, operand<T> value) {
  if (value < atomic_load(place)) atomic_min(place, value);
}

template <class T>
VESPID_DEVICE void raise_to(T& place, operand<T> value) {
  if (value > atomic_load(place)) atomic_max(place, value);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
