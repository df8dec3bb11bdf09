// Some of a file's rows, with the rows that repeat a pair still apart.
#pragma once

#include <span>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/graph/column_filter.hpp>

namespace vespid {

// Both functions drop the data's events, since its edges are then no longer their pairs.

/// Keeps the rows whose values pass all the filters, and every vertex. Throws invalid_input for a
/// filter that does not suit its column.
void keep_rows_where(graph_data& data, std::span<const column_filter> filters);

/// Keeps the vertices of `part`, a graph with the data's ids, and the rows of its edges. The other
/// vertices leave no trace, so the ids change.
void keep_rows_within(graph_data& data, const graph& part);

}  // namespace vespid
