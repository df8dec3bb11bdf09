// A condition on the values of edges, events or vertices.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <vespid/graph/time.hpp>

namespace vespid {

/// Accepts the rows whose value in one column is any of those listed, or lies in a closed range. A
/// missing value is never accepted.
struct column_filter {
  std::string column;              ///< One of the graph's own columns, or "weight".
  std::vector<std::string> texts;  ///< For a column of categories.
  std::vector<exact_time> numbers;
  std::optional<exact_time> least;
  std::optional<exact_time> most;
};

}  // namespace vespid
