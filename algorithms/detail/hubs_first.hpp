// Gives a graph's hubs neighbouring ids, for an algorithm that reads a value at each arc's target
// many times over.
//
// A few hubs are the targets of most arcs, but their values lie far apart, so each would take a
// whole line of the cache. Side by side they fit in a multiprocessor's. The lists keep their order,
// so a sum over a list keeps its bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class hubs_first {
 public:
  struct id_table {
    const vertex_id* ids;  ///< Null if every vertex keeps its id.

    VESPID_DEVICE vertex_id operator()(vertex_id v) const { return ids == nullptr ? v : ids[v]; }
  };

  /// `incoming` has the in-edges of `graph`, and will be read about `passes` times. Every vertex
  /// keeps its id if new ids would not repay their cost, or find no room.
  hubs_first(const graph_ref& graph, const graph_ref& incoming, std::uint32_t passes);

  /// The in-edges, with new ids for their targets. The rows are still the old ids.
  [[nodiscard]] graph_ref lists() const { return graph_ref(view_); }
  [[nodiscard]] id_table new_ids() const { return {ids_.data()}; }

 private:
  graph_view view_;
  device_array<vertex_id> ids_;
  device_array<vertex_id> targets_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
