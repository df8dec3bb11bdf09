// Reduces a stream to the edges that it ends with.
#pragma once

#include <vector>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/graph/edge_list.hpp>

namespace vespid::detail {

/// For each update, whether it is an insertion and the last word on its edge.
edge_choice lasting_insertions(const edge_list& updates, std::vector<update_kind> kinds);

}  // namespace vespid::detail
