// A node that leaves a community may have been all that held two parts of it together. Separating
// such parts never lowers the modularity.
#pragma once

#include <cstddef>

#include <vespid/algorithms/detail/leiden/partition.hpp>
#include <vespid/algorithms/detail/union_find.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// Makes each connected part of a community a community. Before and after, each is labelled by its
/// smallest member.
inline void split_disconnected(const level_ref& nodes, partition& communities) {
  auto parents = own_ids(nodes.size());
  const union_find connected{parents.data()};
  const partition_ref parts = communities.ref();
  for_each_arc(nodes.lists, [=] VESPID_DEVICE(arc a) {
    if (a.target < a.source && parts.label[a.source] == parts.label[a.target] &&
        nodes.weight(a.slot) > 0) {
      connected.join(a.source, a.target);
    }
  });
  for_each(nodes.size(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const vertex_id smallest = connected.root_of(v);
    if (smallest != parts.label[v]) parts.move(v, nodes.volumes[v], smallest);
  });
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
