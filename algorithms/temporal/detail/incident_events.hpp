// A vertex's events in one direction or both, within a range of time.
#pragma once

#include <cstdint>
#include <limits>

#include <vespid/graph/events/detail/view.hpp>

namespace vespid::detail::events {

/// In a directed graph, both directions have a loop once from each end.
class incident_events {
 public:
  incident_events() = default;
  VESPID_HOST_DEVICE incident_events(const events_view& events, vertex_id v,
                                     arc_direction direction, moment_range range)
      : first_(
            events.list(direction == arc_direction::in ? events.by_target() : leaving, v, range)) {
    if (direction == arc_direction::both) second_ = events.list(entering, v, range);
  }

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t size() const {
    return first_.size() + second_.size();
  }

  /// The events in no particular order.
  [[nodiscard]] VESPID_HOST_DEVICE log_slot any(std::uint32_t i) const {
    return i < first_.size() ? first_.slot(i) : second_.slot(i - first_.size());
  }

  /// The event that has `k` later ones, found on the merge path of the two lists.
  [[nodiscard]] VESPID_HOST_DEVICE log_slot latest(std::uint32_t k) const {
    const std::uint32_t least = k > second_.size() ? k - second_.size() : 0;
    const std::uint32_t a =
        partition_point(least, k < first_.size() ? k : first_.size(),
                        [&](std::uint32_t i) { return first_is_later(i, k - 1 - i); });
    const bool takes_first =
        k - a == second_.size() || (a < first_.size() && first_is_later(a, k - a));
    return takes_first ? first_.slot(first_.size() - 1 - a)
                       : second_.slot(second_.size() - 1 - (k - a));
  }

 private:
  /// The places count from the lists' ends.
  [[nodiscard]] VESPID_HOST_DEVICE bool first_is_later(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t i = first_.size() - 1 - a;
    const std::uint32_t j = second_.size() - 1 - b;
    return first_.time(i) != second_.time(j) ? first_.time(i) > second_.time(j)
                                             : first_.slot(i) >= second_.slot(j);
  }

  event_list first_;
  event_list second_;
};

/// The bits of a time in a result: NaN or the least int64 if `when` is `never`.
VESPID_HOST_DEVICE inline std::uint64_t result_bits(moment when, column_type type) {
  if (when != never) return bits_of(when, type);
  return type == column_type::float64
             ? same_bits<std::uint64_t>(std::numeric_limits<double>::quiet_NaN())
             : sign_bit;
}

}  // namespace vespid::detail::events
