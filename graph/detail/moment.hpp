// Times as unsigned integers of the same order, for sorts and atomic operations.
#pragma once

#include <cstdint>

#include <vespid/graph/column.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

using moment = std::uint64_t;

inline constexpr moment sign_bit = moment{1} << 63;
/// A moment after every time. NaN becomes this.
inline constexpr moment never = ~moment{0};

VESPID_HOST_DEVICE inline moment moment_of(double time) {
  if (time != time) return never;
  const std::uint64_t bits = time == 0 ? 0 : same_bits<std::uint64_t>(time);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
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

/// Undoes order_of, for a type of 8 bytes that has a sign.
VESPID_HOST_DEVICE inline std::uint64_t bits_of(moment when, column_type type) {
  return type != column_type::float64 || (when & sign_bit) != 0 ? when ^ sign_bit : ~when;
}

}  // namespace vespid::detail
