// A search's labels on a graph, to pass by value into kernels.
//
// A label is *supported* by an arc that offers no more than the label, from a vertex whose own
// label is lower. Supports cannot form a cycle. They are looked for when they are needed and are
// not kept between batches, so a fresh run leaves all that a repair needs.
#pragma once

#include <cstddef>
#include <span>

#include <vespid/algorithms/detail/incremental/dirty_blocks.hpp>
#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class Rule>
struct labelling {
  using label_type = typename Rule::label_type;

  graph_ref graph;  ///< It has in-edges.
  Rule forward;
  Rule backward;                       ///< The rule for the slots of graph.reversed().
  std::span<const vertex_id> sources;  ///< The sources, ascending. Some may not be vertices.
  dirty_ref dirty;                     ///< Marks every vertex whose label may change.

  [[nodiscard]] VESPID_DEVICE label_type label(vertex_id v) const { return forward.labels[v]; }

  [[nodiscard]] VESPID_DEVICE bool is_source(vertex_id v, label_type own) const {
    if (own != 0) return false;
    const std::size_t at = partition_point(std::size_t{0}, sources.size(),
                                           [&](std::size_t i) { return sources[i] < v; });
    return at < sources.size() && sources[at] == v && graph.contains(v);
  }

  [[nodiscard]] VESPID_DEVICE static bool supports(const Rule& way, label_type from, slot_id slot,
                                                   label_type to) {
    return from < to && to != Rule::no_path && way.extend(from, slot) <= to;
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
