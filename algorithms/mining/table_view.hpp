// What k-means, Gaussian mixtures and PCA read: points, as the rows of a table.
#pragma once

#include <cstddef>
#include <span>

namespace vespid {

/// Values must be finite, and at most 10^15 in magnitude so that squared distances are finite too.
struct table_view {
  std::span<const float> values;  ///< Row by row, in host or device memory.
  std::size_t columns = 0;
};

namespace detail {
inline constexpr float greatest_table_value = 1e15F;
}

}  // namespace vespid
