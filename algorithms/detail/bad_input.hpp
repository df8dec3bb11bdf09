// What the algorithms refuse. The messages are made in a host source, since nvcc cannot compile
// fmt. Each function throws invalid_input.
#pragma once

#include <cstddef>
#include <string_view>

#include <vespid/graph/types.hpp>

namespace vespid::detail {

/// Unless `holds`: "`name` is `value`, but it must be `rule`".
void require(bool holds, std::string_view name, double value, std::string_view rule);

/// Unless the array called `name` has `expected` entries, one for each `each`.
void require_entries(std::string_view name, std::size_t entries, std::size_t expected,
                     std::string_view each);

void require_directed(bool directed, std::string_view algorithm);
/// Unless a search in this direction follows the arcs, as every search of an undirected graph does.
void require_along_arcs(bool directed, arc_direction direction, std::string_view search);

/// "the edge from `source` to `target` `fault`".
[[noreturn]] void refuse_edge(vertex_id source, vertex_id target, std::string_view fault);

[[noreturn]] void refuse_weight(vertex_id source, vertex_id target, double weight,
                                std::string_view algorithm);

}  // namespace vespid::detail
