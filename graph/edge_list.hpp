// A graph as plain arrays in host memory: what readers and generators produce.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include <vespid/graph/types.hpp>

namespace vespid {

/// No weights, or one for each edge.
using weight_vector = std::variant<std::monostate, std::vector<float>, std::vector<double>>;

/// Edges in any order, perhaps repeated. An undirected edge needs listing in only one direction.
struct edge_list {
  vertex_id num_vertices = 0;  ///< Vertices below this exist even if no edge names them.
  bool directed = false;
  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  weight_vector weights;
  /// How rows that repeat a pair become one edge. Unset: as graph's constructor says.
  std::optional<on_duplicate> duplicates;
};

}  // namespace vespid
