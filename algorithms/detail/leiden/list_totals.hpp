// What the host must know of a level's lists to make room for them and plan its work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/algorithms/detail/leiden/tuning.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

inline constexpr std::uint64_t longest_list = 1U << 30;

/// The work that does not fit in shared memory: see backlog.hpp.
struct backlog_size {
  std::size_t lists = 0;   ///< The long lists, not counting those of hubs.
  std::size_t slices = 0;  ///< The slices of the hubs' lists.

  static VESPID_HOST_DEVICE backlog_size of_list(std::uint64_t length) {
    if (length > tuning::long_list) return {.slices = divide_up(length, tuning::slice_length)};
    return {.lists = length > tuning::slice_length ? 1U : 0U};
  }
};

struct list_totals {
  std::uint64_t arcs = 0;
  std::uint64_t units = 0;  ///< The units of slots that the lists take.
  std::uint64_t longest = 0;
  /// The sum over all arcs of the length of the arc's list, capped at the most turns.
  std::uint64_t length_by_arc = 0;
  backlog_size backlog;

  VESPID_HOST_DEVICE list_totals operator+(const list_totals& other) const {
    return {arcs + other.arcs,
            units + other.units,
            maximum{}(longest, other.longest),
            length_by_arc + other.length_by_arc,
            {backlog.lists + other.backlog.lists, backlog.slices + other.backlog.slices}};
  }
};

/// Throws invalid_input if the lists are too large to index.
template <class LengthOf>
list_totals measure_lists(vertex_id count, const LengthOf& length_of) {
  const auto totals = reduce(count, list_totals{}, [length_of] VESPID_DEVICE(std::size_t v) {
    const std::uint64_t length = length_of(v);
    return list_totals{length, divide_up(length, slots_per_unit), length,
                       length * minimum{}(length, std::uint64_t{1} << tuning::most_turn_bits),
                       backlog_size::of_list(length)};
  });
  if (totals.units > std::numeric_limits<std::uint32_t>::max() || totals.longest > longest_list) {
    throw invalid_input(
        "the graph is too large to cluster: it needs over 2^34 arcs in all, or 2^30 in one list");
  }
  return totals;
}

inline list_totals measure_lists(const graph_ref& lists) {
  return measure_lists(lists.id_bound(), [lists] VESPID_DEVICE(std::size_t v) {
    return lists.degree(static_cast<vertex_id>(v));
  });
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
