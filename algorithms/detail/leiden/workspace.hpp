// The memory that each group of a resident kernel has to itself.
#pragma once

#include <cstddef>

#include <vespid/algorithms/detail/leiden/tally_table.hpp>
#include <vespid/memory/warp_arena.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

struct workspace {
  VESPID_DEVICE workspace(const grid& groups, tally_block& block, const heap_ref<>& heap)
      : all(groups), shared_table(block), arena(groups.lanes(), heap) {}

  grid all;
  tally_block& shared_table;
  warp_arena<heap_ref<>, group> arena;  ///< For the table of one long list at a time.
};

/// Makes a heap with room for every group's arena, so that no allocation can fail.
inline heap<> make_workspace_heap() {
  static_assert(tally_table::bytes_of(tally_table::cells_for(tuning::long_list)) <=
                chunk_bytes - sizeof(arena_header));
  // The heap keeps a little for its own queues.
  return heap<>(min_heap_bytes + resident_groups() * (chunk_bytes + unit_bytes));
}

/// How many groups to start for a level that is visited in `turns` parts.
inline std::size_t groups_for(const level& nodes, std::size_t turns) {
  return divide_up(nodes.size() + nodes.lists.num_arcs(), turns * tuning::work_per_group);
}

/// Runs body(workspace) on at most `groups` resident groups.
template <class Body>
void run_in_workspaces(std::size_t groups, heap<>& memory, const Body& body) {
  const auto run = [body, heap = memory.ref()] VESPID_DEVICE(grid all, tally_block & shared_table) {
    body(workspace(all, shared_table, heap));
  };
  run_resident<tally_block>(minimum{}(groups, resident_groups()), run);
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
