// Copies a store into a new one that has no more room than its lists need, and says when the copy
// is worth making.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/graph/detail/lay_out_rows.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Turnover leaves free pages in sizes that no list has any more, and scatters the lists.
struct turnover {
  std::uint64_t batches = 0;
  std::uint64_t erased_arcs = 0;

  /// Whether the batches so far did enough work to amortise a copy. On a GPU even a small copy
  /// takes a millisecond, for the mapping.
  [[nodiscard]] bool justifies_copy(std::uint64_t arcs, vertex_id rows) const {
    constexpr std::uint64_t least = this_backend::kind == device_kind::cuda ? 1 << 21 : 1 << 16;
    return batches >= 64 && erased_arcs >= std::max((arcs + rows) / 4, least);
  }
};

/// `lists` is the graph, or its reverse, whose out-edges are `store`.
inline row_store compact_copy(const row_store& store, const graph_ref& lists) {
  const memory_budget no_limit{std::numeric_limits<std::size_t>::max(), 0};
  const vertex_id rows = lists.id_bound();
  row_store copy(store.layout());
  copy.cover_rows(rows, no_limit);
  const auto row_at = [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    return new_row{v, lists.degree(v)};
  };
  lay_out_rows(copy, rows, row_at, no_limit);

  const value_layout layout = store.layout();
  const rows_view from = store.view();
  const rows_view to = copy.view();
  for_each_arc(lists, [=, targets = copy.targets()] VESPID_DEVICE(arc a) {
    const slot_id slot = to.records[a.source].first_slot() + a.index;
    targets[slot] = a.target;
    for (std::uint32_t c = 0; c < layout.count; ++c) {
      const std::uint32_t width = layout.widths[c];
      write_bits(const_cast<void*>(to.values[c]), width, slot,
                 read_bits(from.values[c], width, a.slot));
    }
  });
  return copy;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
