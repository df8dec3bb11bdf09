// Times as unsigned integers of the same order, for sorts and atomic operations.
#pragma once

#include <cstdint>
#include <cstring>

#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail {

using moment = std::uint64_t;

inline constexpr moment sign_bit = moment{1} << 63;
/// After every time, and what NaN becomes.
inline constexpr moment never = ~moment{0};

VESPID_HOST_DEVICE inline moment moment_of(double time) {
  if (time != time) return never;
  std::uint64_t bits = 0;
  if (time != 0) std::memcpy(&bits, &time, sizeof bits);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

VESPID_HOST_DEVICE inline double time_of(moment when) {
  const std::uint64_t bits = (when & sign_bit) != 0 ? when & ~sign_bit : ~when;
  double time = 0;
  std::memcpy(&time, &bits, sizeof time);
  return time;
}

}  // namespace vespid::detail
