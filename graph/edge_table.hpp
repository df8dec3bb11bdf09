// Some of a graph's edges with their values, on the graph's device.
#pragma once

#include <cstddef>
#include <vector>

#include <vespid/graph/column_array.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid {

struct edge_table {
  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
  weight_array weights;
  std::vector<column_array> columns;  ///< In the order of graph::columns().

  [[nodiscard]] std::size_t size() const noexcept { return sources.size(); }
};

}  // namespace vespid
