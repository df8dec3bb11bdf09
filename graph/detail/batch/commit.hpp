// Step 5 of a batch: point the vertex records at the new lists, and free the old blocks that no
// snapshot has. If the plan ran short of memory, free the new ones instead.
//
// The merge reads no record, and a freed block keeps its contents, so this need not wait for it.
#pragma once

#include <cstddef>

#include <vespid/graph/detail/batch/plan.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

VESPID_DEVICE inline void commit_rows(grid all, const store_update& update, bool commits) {
  for_each_run(all, update, [&](group lanes, bundle_run run) {
    row_plan plans[most_bundles];
    block_id unused[most_bundles];
    VESPID_UNROLL
    for (std::uint32_t i = 0; i < most_bundles; ++i) {
      row_plan& plan = plans[i];
      if (run.row(lanes, i) < run.end_row) plan = update.plans[run.row(lanes, i)];
      unused[i] = commits ? plan.old_block : plan.new_block;
      if (plan.old_block == plan.new_block) unused[i] = no_block;
      if (update.frozen.bound > 0 && unused[i] != no_block) {
        const vertex_id vertex = update.changes.rows[run.row(lanes, i)].vertex;
        if (update.frozen.block_of(vertex) == unused[i]) unused[i] = no_block;
      }
    }
    free_each(lanes, update.allocator, unused);

    VESPID_UNROLL
    for (std::uint32_t i = 0; i < most_bundles; ++i) {
      const row_plan& plan = plans[i];
      if (!commits || (plan.old_block == no_block && plan.new_block == no_block)) continue;
      update.records[update.changes.rows[run.row(lanes, i)].vertex] =
          plan.degree > 0 ? row_record{plan.new_block, plan.degree} : row_record{};
    }
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
