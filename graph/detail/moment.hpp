// Times as unsigned integers of the same order, for sorts and atomic operations.
#pragma once

#include <cstdint>

#include <vespid/graph/column.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

using moment = std::uint64_t;

inline constexpr moment sign_bit = moment{1} << 63;
/// After every time, and what NaN becomes.
inline constexpr moment never = ~moment{0};

VESPID_HOST_DEVICE inline moment moment_of(double time) {
  if (time != time) return never;
  const std::uint64_t bits = time == 0 ? 0 : same_bits<std::uint64_t>(time);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

VESPID_HOST_DEVICE inline double time_of(moment when) {
  return same_bits<double>((when & sign_bit) != 0 ? when & ~sign_bit : ~when);
}

/// The moment of a column's value, given its bits. NaN and no_date come first.
VESPID_HOST_DEVICE inline moment order_of(std::uint64_t bits, column_type type) {
  if (type == column_type::int32) return bits ^ (sign_bit >> 32);
  if (type == column_type::int64 || type == column_type::date) return bits ^ sign_bit;
  if (type != column_type::float32 && type != column_type::float64) return bits;
  const moment when =
      moment_of(type == column_type::float32 ? same_bits<float>(static_cast<std::uint32_t>(bits))
                                             : same_bits<double>(bits));
  return when == never ? 0 : when;
}

}  // namespace vespid::detail
