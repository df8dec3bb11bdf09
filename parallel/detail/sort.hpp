// The sorts that the library's own kernels use, compiled once for each back end.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/portability.hpp>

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

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
