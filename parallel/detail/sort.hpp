// The sorts that the library's own kernels use, compiled once for each back end.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/portability.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {

/// Two arrays of one length. A sort reads `current`, uses both, and swaps the two pointers if the
/// result ends in `spare`.
template <class T>
struct double_buffer {
  T* current;
  T* spare;
};

inline namespace VESPID_BACKEND {

// Both sorts are ascending and stable, and the host does not wait for them. `key_bits` is a hint
// that nearly all keys are below 2^key_bits and spread over that range; a wrong hint costs only
// time.

void sort_keys(double_buffer<std::uint64_t>& keys, std::size_t count, unsigned key_bits);

void sort_pairs(double_buffer<std::uint64_t>& keys, double_buffer<std::uint32_t>& values,
                std::size_t count, unsigned key_bits);

// These two find the spare arrays themselves, and may leave the result in them.

inline void sort_array(device_array<std::uint64_t>& keys, unsigned key_bits) {
  if (keys.empty()) return;
  device_array<std::uint64_t> spare(keys.device(), keys.size());
  double_buffer<std::uint64_t> buffers{keys.data(), spare.data()};
  sort_keys(buffers, keys.size(), key_bits);
  if (buffers.current != keys.data()) keys.swap(spare);
}

inline void sort_arrays(device_array<std::uint64_t>& keys, device_array<std::uint32_t>& values,
                        unsigned key_bits) {
  if (keys.empty()) return;
  device_array<std::uint64_t> spare_keys(keys.device(), keys.size());
  device_array<std::uint32_t> spare_values(keys.device(), keys.size());
  double_buffer<std::uint64_t> key_buffers{keys.data(), spare_keys.data()};
  double_buffer<std::uint32_t> value_buffers{values.data(), spare_values.data()};
  sort_pairs(key_buffers, value_buffers, keys.size(), key_bits);
  if (key_buffers.current != keys.data()) keys.swap(spare_keys);
  if (value_buffers.current != values.data()) values.swap(spare_values);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
