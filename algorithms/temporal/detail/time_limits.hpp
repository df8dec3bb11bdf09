// The times that a caller gives for each of its seeds, as moments on the device.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail::events {

struct time_limits_ref {
  const moment* moments;
  std::size_t size;
  moment otherwise;

  VESPID_HOST_DEVICE moment operator[](std::size_t seed) const {
    return size == 0 ? otherwise : moments[size == 1 ? 0 : seed];
  }
};

struct time_limits {
  device_array<moment> moments;

  /// `otherwise` stands for every seed's limit if none was given.
  [[nodiscard]] time_limits_ref ref(moment otherwise) const {
    return {moments.data(), moments.size(), otherwise};
  }
};

/// Whether a limit is the first moment that is not before a time, or the first after it.
enum class limit_side : bool { from, after };

inline namespace VESPID_BACKEND {

/// `given` has no times, one for all seeds, or one for each. Throws invalid_input, with `name`, for
/// a time that is missing or has expired.
time_limits limits_of(const store& own, std::string_view name, const time_span& given,
                      std::size_t seeds, limit_side side);

/// The longest wait as a shift, which is endless if there is no limit.
time_shift longest_wait(const store& own, std::optional<time_length> max_wait);

void check_direction(arc_direction direction);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
