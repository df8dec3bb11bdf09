// A vertex's arcs as a list of parallel/detail/balanced_loop.hpp.
#pragma once

#include <cstdint>

#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail {

template <class Tag>
struct arc_list {
  Tag tag;              ///< What a visit needs to know of the source, such as its id or its label.
  std::uint32_t block;  ///< Where the arcs start. It takes one shuffle, where a slot takes two.

  [[nodiscard]] VESPID_HOST_DEVICE slot_id slot(std::uint64_t index) const {
    return slot_id{block} * slots_per_unit + index;
  }
};

template <class Tag>
VESPID_HOST_DEVICE arc_list<Tag> tagged_arcs(const graph_ref& graph, vertex_id v, Tag tag) {
  return {tag, static_cast<std::uint32_t>(graph.first_slot(v) / slots_per_unit)};
}

}  // namespace vespid::detail
