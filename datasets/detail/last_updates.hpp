// Reduces a stream to the edges that it ends with.
#pragma once

#include <vector>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/graph/edge_list.hpp>

namespace vespid::detail {

/// Keeps the insertions that no later update undoes, by time if there are times. Under any rule but
/// `replace`, an edge keeps all of its insertions since its last erasure.
void keep_lasting_insertions(graph_data& updates, on_duplicate rule);

}  // namespace vespid::detail
