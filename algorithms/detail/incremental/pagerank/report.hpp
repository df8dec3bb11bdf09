// Finds the ranks that have moved by more than a share of what was last reported for them.
//
// A rank is its vertex's due rank times a scale that all share, and nearly every step moves that
// scale a little. So each block of vertices knows between which scales it has nothing to report.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

#include <vespid/algorithms/detail/incremental/dirty_blocks.hpp>

namespace vespid::detail::inline VESPID_BACKEND::ranking {

/// Stands in place of the due rank of an id that is no vertex.
inline constexpr double no_rank = -1;

struct scaled_ranks {
  const double* due;
  double scale;

  VESPID_DEVICE double operator()(std::size_t v) const { return due[v] > 0 ? due[v] * scale : 0; }
};

struct quiet_scales {
  double least = 0;
  double most = std::numeric_limits<double>::infinity();

  VESPID_HOST_DEVICE quiet_scales operator+(const quiet_scales& other) const {
    return {maximum{}(least, other.least), minimum{}(most, other.most)};
  }
};

struct rank_report {
  device_array<double> reported;
  device_array<quiet_scales> quiet;

  /// `dirty` has the blocks whose due ranks have changed, and is left clean.
  changed_answers<double> publish(const scaled_ranks& ranks, double share, dirty_blocks& dirty) {
    lengthen(reported, dirty.vertices(), 0.0);
    lengthen(quiet, dirty.blocks(), quiet_scales{});
    for_each(quiet.size(),
             [ranks, marks = dirty.ref(), of = quiet.data()] VESPID_DEVICE(std::size_t block) {
               const bool is_quiet = of[block].least < ranks.scale && ranks.scale < of[block].most;
               if (!is_quiet) marks.mark(block * block_vertices);
             });
    const double* const last = reported.data();
    changed_answers<double> changed =
        find_changes(dirty, reported, [=] VESPID_DEVICE(std::size_t v) {
          const double rank = ranks(v);
          return rank == 0 || std::fabs(rank - last[v]) > share * last[v] ? rank : last[v];
        });
    note_reported(changed, reported);
    renew_totals(dirty, quiet, [=] VESPID_DEVICE(std::size_t v) {
      if (ranks.due[v] <= 0) return quiet_scales{};
      constexpr double rounding = 1e-14;
      const double exact = last[v] / ranks.due[v];
      return quiet_scales{exact * (1 - share + rounding), exact * (1 + share - rounding)};
    });
    dirty.clear();
    return changed;
  }
};

}  // namespace vespid::detail::inline VESPID_BACKEND::ranking
