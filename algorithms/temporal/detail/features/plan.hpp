// A request for features, checked and put into the terms of the kernels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vespid/algorithms/temporal/features.hpp>
#include <vespid/graph/events/detail/store.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail::events {

// A row has these columns for each window, and then a gap for each side.
//
//   source out, source in, target out, target in     each: count sum mean std max partners
//   pair_count pair_sum reverse_count
//   relays, cycle                                    if they are wanted
inline constexpr std::uint32_t side_count = 4;
inline constexpr std::uint32_t side_columns = 6;
inline constexpr std::uint32_t pair_columns = 3;

/// Turns two moments into the time between them, in seconds if they are dates.
struct gap_scale {
  bool has_reals = false;
  double multiplier = 1;
  double divisor = 1;

  [[nodiscard]] VESPID_HOST_DEVICE double between(moment earlier, moment later) const {
    if (!has_reals) return static_cast<double>(later - earlier) * multiplier / divisor;
    return same_bits<double>(bits_of(later, column_type::float64)) -
           same_bits<double>(bits_of(earlier, column_type::float64));
  }
};

struct feature_plan {
  /// Throws invalid_input for options that the graph cannot serve.
  feature_plan(const store& own, const feature_options& options);

  std::vector<time_shift> windows;
  std::size_t longest = 0;  ///< Among the windows.
  std::uint32_t max_cycle;
  bool relays;
  gap_scale gaps;
};

/// Throws invalid_input, since the event does not exist or its row needs events that have expired.
[[noreturn]] void refuse_row(const store& own, event_id number);

template <device_kind Kind>
device_array<double> run_features(backend<Kind>, const store& own, const feature_plan& plan,
                                  event_range range);

template <device_kind Kind>
cycle_evidence run_closed_cycles(backend<Kind>, const store& own, const feature_plan& plan,
                                 std::span<const event_id> numbers);

}  // namespace vespid::detail::events
