// All that a kernel source needs from its back end. Bodies are `[=] VESPID_DEVICE(...)` lambdas.
// Calls run in order; only those that return a value make the host wait. *Shared memory* is CUDA's
// on the GPU, and a thread's own stack or scratch space on the CPU.
//
//   for_each(n, body(i))
//   for_each_group(n, body(lanes, i))        a whole group for each i
//   for_each_lane(n, body(lanes, i))         a lane for each i, in whole groups: i may pass n
//   run_resident<Local>(most_groups, body(grid, Local&))
//                                            groups that all run at once, and so may wait for each
//                                            other; each has an uninitialised Local in shared
//                                            memory
//   resident_groups()                        how many groups fill the device
//   scan<T>(n, value_at(i), consume(i, sum_before, value))
//                                            T{} is zero. value_at runs twice for each i: consume
//                                            may overwrite only what value_at(i) alone reads
//   scan_to_total<T>(n, value_at, consume) -> T      the same, and the sum of all
//   reduce(n, identity, value_at(i), combine) -> T
//   evaluate<T>(compute()) -> T              runs once on the device
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/atomic.hpp>
#include <vespid/parallel/detail/group.hpp>
#include <vespid/parallel/device_array.hpp>

#ifdef __CUDACC__
#include <vespid/parallel/detail/cuda/launch.cuh>
#include <vespid/parallel/detail/cuda/scan.cuh>
#else
#include <vespid/parallel/detail/cpu/launch.hpp>
#include <vespid/parallel/detail/cpu/scan.hpp>
#endif

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class Body>
void for_each_lane(std::size_t count, const Body& body) {
  for_each_group(divide_up(count, group::size), [body] VESPID_DEVICE(group lanes, std::size_t i) {
    body(lanes, i * group::size + lanes.rank());
  });
}

/// for_each_group for a count that only the device knows. count() is at most `most`.
template <class Count, class Body>
void for_each_group_counted(std::size_t most, const Count& count, const Body& body) {
  // A GPU's groups stride over the items. A CPU's take stretches, so that they share no cache line.
  constexpr std::size_t most_groups = 16384;
  const std::size_t groups = minimum{}(most, most_groups);
  for_each_group(groups, [=] VESPID_DEVICE(group lanes, std::size_t index) {
    const std::size_t end = count();
    const std::size_t stretch = group::size == 1 ? divide_up(end, groups) : 1;
    for (std::size_t first = index * stretch; first < end; first += groups * stretch) {
      for (std::size_t i = first; i < minimum{}(first + stretch, end); ++i) body(lanes, i);
    }
  });
}

/// The value of a step that is run only for its effect.
struct nothing {
  VESPID_HOST_DEVICE nothing operator+(nothing /*other*/) const { return {}; }
};

/// The value_at of an array.
template <class T>
struct read_from {
  const T* values;

  VESPID_DEVICE T operator()(std::size_t i) const { return values[i]; }
};

/// Copies one value from device memory to the host.
template <class T>
T read_back(const T* place) {
  return evaluate<T>([place] VESPID_DEVICE() { return *place; });
}

/// An uninitialised array on the current device.
template <class T>
device_array<T> make_array(std::size_t size) {
  return {this_device(), size};
}

/// Sets every byte of `count` objects to `value`.
template <class T>
void fill_bytes(T* objects, std::size_t count, std::uint8_t value) {
  runtime_of(this_device()).fill_bytes(objects, value, count * sizeof(T));
}

template <class T>
device_array<T> make_zeros(std::size_t size) {
  auto array = make_array<T>(size);
  fill_bytes(array.data(), size, 0);
  return array;
}

/// The array of value_at(0), value_at(1) and so on.
template <class T, class ValueAt>
device_array<T> tabulate(std::size_t size, const ValueAt& value_at) {
  auto array = make_array<T>(size);
  for_each(size,
           [value_at, out = array.data()] VESPID_DEVICE(std::size_t i) { out[i] = value_at(i); });
  return array;
}

template <class T>
device_array<T> make_filled(std::size_t size, T value) {
  return tabulate<T>(size, [value] VESPID_DEVICE(std::size_t) { return value; });
}

/// The sums of value_at before each index, and then the total: `count` + 1 numbers.
template <class T, class ValueAt>
device_array<T> prefix_sums(std::size_t count, const ValueAt& value_at) {
  auto sums = make_array<T>(count + 1);
  scan<T>(
      count + 1,
      [count, value_at] VESPID_DEVICE(std::size_t i) { return i < count ? T(value_at(i)) : T{}; },
      [out = sums.data()] VESPID_DEVICE(std::size_t i, T before, T) { out[i] = before; });
  return sums;
}

/// value_at(i) for each i that `keep` accepts, in order.
template <class T, class Keep, class ValueAt>
device_array<T> select(std::size_t count, const Keep& keep, const ValueAt& value_at) {
  const auto one_if_kept = [keep] VESPID_DEVICE(std::size_t i) { return std::size_t{keep(i)}; };
  // Room for all of a short input costs less than a pass that counts. The call is qualified, since
  // under nvcc a lambda that holds a std::span would also find std::reduce.
  const bool is_short = count * sizeof(T) <= std::size_t{256} << 10;
  auto kept = make_array<T>(is_short ? count : detail::reduce(count, std::size_t{0}, one_if_kept));
  if (kept.empty()) return kept;
  const auto write = [value_at, out = kept.data()]
      VESPID_DEVICE(std::size_t i, std::size_t before, std::size_t is_kept) {
        if (is_kept != 0) out[before] = value_at(i);
      };
  if (is_short) {
    kept.resize(scan_to_total<std::size_t>(count, one_if_kept, write));
  } else {
    scan<std::size_t>(count, one_if_kept, write);
  }
  return kept;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
