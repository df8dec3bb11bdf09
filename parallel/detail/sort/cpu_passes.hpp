// The mergesort on the CPU. As on the GPU, each tile is sorted alone, and then every pass is cut
// into tiles of output along the merge path, so that all threads have equal work to the end.
#pragma once

#include <algorithm>
#include <cstddef>

#include <vespid/parallel/detail/cpu/launch.hpp>
#include <vespid/parallel/detail/sort/job.hpp>
#include <vespid/parallel/detail/sort/merge_path.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

// Both copies of a tile stay in a core's own cache.
inline constexpr std::size_t sort_tile_size = 4096;

/// Writes the merge of `runs` from `place` on, in a pass that is the first of `passes_left` still
/// to run.
template <class Job>
void merge_serially(const Job& job, unsigned passes_left, const run_pair& runs, std::size_t place) {
  const auto from = job.holder(passes_left);
  const auto to = job.holder(passes_left - 1);
  std::size_t a = runs.a_begin;
  std::size_t b = runs.b_begin;
  const std::size_t a_end = a + runs.a_size;
  const std::size_t b_end = b + runs.b_size;
  while (a < a_end && b < b_end) {
    // Arithmetic in place of a branch, which would be mispredicted half of the time.
    const std::size_t from_b = job.less(from.keys[b], from.keys[a]) ? 1 : 0;
    to.copy(place++, from, a + (from_b * (b - a)));
    a += 1 - from_b;
    b += from_b;
  }
  while (a < a_end) to.copy(place++, from, a++);
  while (b < b_end) to.copy(place++, from, b++);
}

template <class Job>
void run_mergesort(const Job& job) {
  // An even number of passes ends in the buffer where it began. If a pass must be added for that,
  // it is a copy within the cache.
  const unsigned passes = round_up(merge_passes(job.count), 2U);
  const unsigned last_passes = merge_passes(divide_up(job.count, sort_tile_size));

  for_each_stretch(job.count, sort_tile_size, [&](std::size_t begin, std::size_t end) {
    for (unsigned pass = 0; pass < passes - last_passes; ++pass) {
      const std::size_t width = std::size_t{1} << pass;
      for (std::size_t place = begin; place < end; place += 2 * width) {
        merge_serially(job, passes - pass, runs_from(place, width, end), place);
      }
    }
  });

  for (unsigned pass = 0; pass < last_passes; ++pass) {
    const auto* const keys = job.holder(last_passes - pass).keys;
    for_each_stretch(job.count, sort_tile_size, [&](std::size_t begin, std::size_t end) {
      const run_pair runs = runs_around(begin / sort_tile_size, sort_tile_size, pass, job.count);
      const std::size_t first = begin - runs.a_begin;
      const std::size_t last = end - runs.a_begin;
      const run_pair inputs = runs.part(first, merge_path(first, keys, runs, job.less), last,
                                        merge_path(last, keys, runs, job.less));
      merge_serially(job, last_passes - pass, inputs, begin);
    });
  }
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
