// The rows that a few look-ups could not answer, and the pairs that too many of them share.
//
// A search costs a row about the shorter of two lists. If two hubs pay each other all day, that
// would be the square of their events. So the rows of each pair add up their costs, and a pair
// whose total passes that of a sweep over all events is hot: one sweep answers all its rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vespid/algorithms/temporal/detail/features/columns.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

/// What an open row has in its column.
inline constexpr double unanswered = -1;

/// What a sweep's launches cost, in events.
#ifdef __CUDACC__
inline constexpr std::uint64_t sweep_overhead = 1 << 18;
#else
inline constexpr std::uint64_t sweep_overhead = 64;
#endif

struct open_counts {
  std::uint32_t rows;
  std::uint32_t hot_pairs;
};

struct open_rows_ref {
  open_counts* counts;
  std::uint32_t* rows;
  arc_key* hot_pairs;
  std::uint64_t* costs;  ///< Each pair's is at the place where its list begins.
  timelines_view pairs;

  VESPID_DEVICE void add(std::size_t i, const row_scope& row, std::uint32_t cost) const {
    rows[add_together(counts->rows, 1)] = static_cast<std::uint32_t>(i);
    const arc_key pair = key_of(row.source, row.target);
    const std::uint64_t sweep = pairs.size + sweep_overhead;
    const std::uint64_t before = atomic_add(costs[pairs.place_of(pair, 0)], cost);
    if (before < sweep && before + cost >= sweep)
      hot_pairs[atomic_add(counts->hot_pairs, 1)] = pair;
  }
};

struct open_rows {
  device_array<std::uint32_t> rows;  ///< The first `count` are in use.
  std::size_t count = 0;
  std::vector<arc_key> hot_pairs;
};

/// Calls look(i, open) for each row. It writes the row's answer, or adds the row to `open`.
template <class Look>
open_rows look_at_rows(const window_rows& all, const Look& look) {
  open_rows open{make_array<std::uint32_t>(all.count)};
  auto counts = make_zeros<open_counts>(1);
  auto hot_pairs = make_array<arc_key>(all.count);
  auto costs = make_zeros<std::uint64_t>(std::size_t{all.history.pairs.size} + 1);
  const open_rows_ref ref{counts.data(), open.rows.data(), hot_pairs.data(), costs.data(),
                          all.history.pairs};
  for_each(all.count, [look, ref] VESPID_DEVICE(std::size_t i) { look(i, ref); });
  const open_counts found = read_back(counts.data());
  open.count = found.rows;
  open.hot_pairs.resize(found.hot_pairs);
  if (found.hot_pairs > 0) {
    runtime_of(this_device())
        .copy(open.hot_pairs.data(), hot_pairs.data(), found.hot_pairs * sizeof(arc_key));
  }
  return open;
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
