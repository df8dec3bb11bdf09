// A value of the user's own on some or all of a graph's vertices.
#pragma once

#include <vespid/graph/column.hpp>
#include <vespid/graph/column_array.hpp>
#include <vespid/graph/types.hpp>

namespace vespid {

/// It never changes, so a graph and its snapshots share one. It lists no erased vertex.
struct vertex_column {
  column_spec spec;
  device_array<vertex_id> vertices;  ///< Those that have a value, each once.
  column_array values;               ///< One for each of `vertices`.

  [[nodiscard]] std::size_t bytes() const noexcept {
    return vertices.size() * sizeof(vertex_id) + values.bytes.size();
  }
};

}  // namespace vespid
