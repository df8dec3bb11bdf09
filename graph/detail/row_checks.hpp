// Checks of a caller's rows that must read their values, and so run on the device.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch_view.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail {

/// The first insertion whose code in `column` is above `greatest`, or else batch.count.
template <device_kind Kind>
std::size_t run_find_bad_code(backend<Kind>, const batch_view& batch, std::size_t column,
                              std::uint32_t greatest);

template <device_kind Kind>
std::uint64_t run_count_loops(backend<Kind>, const batch_view& batch);

/// A bit for each arc of a graph. The arrays start empty, and are sized at their first use.
struct arc_marks {
  device_array<std::uint64_t> offsets;
  device_array<std::uint32_t> words;
};

/// Marks the arc of each row, and if `both_ways` its mirror image too. The graph was built from
/// these rows, among others. Returns the least arc that had its mark already, or has another weight
/// than its row; or no_key.
template <device_kind Kind>
arc_key run_mark_arcs(backend<Kind>, const graph_ref& graph, arc_marks& marks,
                      const batch_view& rows, bool both_ways);

}  // namespace vespid::detail
