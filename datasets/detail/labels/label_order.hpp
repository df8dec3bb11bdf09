// Puts a file's labels in order, on all cores.
#pragma once

#include <vector>

#include <vespid/datasets/detail/labels/label_base.hpp>

namespace vespid::detail {

/// Sorts the labels of all lists into one, and says in `ranks` where each went. They must be
/// distinct, and there must be one at least.
ascending_texts rank_texts(const std::vector<text_list>& lists,
                           std::vector<std::vector<vertex_id>>& ranks);

}  // namespace vespid::detail
