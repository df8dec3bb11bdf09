// The kernels that fill the columns of one window.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/temporal/detail/features/history.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

struct window_rows {
  history_view history;
  time_shift window;
  const row_scope* rows;
  std::size_t count;
};

/// What the launches of a sweep over many events cost, in events.
#ifdef __CUDACC__
inline constexpr std::uint64_t sweep_overhead = 1 << 18;
#else
inline constexpr std::uint64_t sweep_overhead = 64;
#endif

/// One column of a table that is stored row after row, and those that follow it.
struct column_ref {
  double* first = nullptr;
  std::size_t stride = 0;

  VESPID_DEVICE double& operator[](std::size_t row) const { return first[row * stride]; }
  VESPID_HOST_DEVICE column_ref operator+(std::size_t columns) const {
    return {first + columns, stride};
  }
};

/// The columns of the four sides, and then those of the pair. `gaps` is null unless the window is
/// the longest.
void fill_sides(const window_rows& all, column_ref out, column_ref gaps, gap_scale scale);

void fill_relays(const window_rows& all, column_ref out);

void fill_cycles(const window_rows& all, std::uint32_t max_cycle, column_ref out);

/// For each row, `max_cycle` slots: those of its cycle's events, and then no_log_slot.
device_array<log_slot> trace_cycles(const window_rows& all, std::uint32_t max_cycle);

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
