// A vertex's arcs whatever their direction: its out-arcs, and then any in-arcs that are kept apart.
#pragma once

#include <cstdint>

#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail {

struct both_lists {
  graph_ref graph;  ///< It has in-edges.

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t degree(vertex_id v) const {
    return graph.degree(v) + (graph.directed() ? graph.reversed().degree(v) : 0);
  }
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id neighbor(vertex_id v, std::uint32_t index) const {
    const neighbor_range out = graph.neighbors(v);
    return index < out.size() ? out[index] : graph.reversed().neighbors(v)[index - out.size()];
  }
  [[nodiscard]] VESPID_HOST_DEVICE double weight(vertex_id v, std::uint32_t index) const {
    if (index < graph.degree(v)) return graph.weight(graph.first_slot(v) + index);
    const graph_ref incoming = graph.reversed();
    return incoming.weight(incoming.first_slot(v) + index - graph.degree(v));
  }
};

}  // namespace vespid::detail
