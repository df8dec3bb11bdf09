// How the native file and the checkpoint hold a time, which has more digits than one double.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <optional>

#include <vespid/graph/time.hpp>

namespace vespid::detail {

struct stored_time {
  double rounded;  ///< NaN if there is no time.
  double rest;

  static stored_time of(std::optional<exact_time> time) {
    if (!time) return {std::numeric_limits<double>::quiet_NaN(), 0};
    const auto rounded = static_cast<double>(std::max<exact_time>(*time, -DBL_MAX));
    return {rounded, rounded == -DBL_MAX ? 0 : static_cast<double>(*time - rounded)};
  }
  [[nodiscard]] exact_time exact() const { return exact_time{rounded} + rest; }
  [[nodiscard]] std::optional<exact_time> if_any() const {
    return std::isnan(rounded) ? std::nullopt : std::optional(exact());
  }
};

}  // namespace vespid::detail
