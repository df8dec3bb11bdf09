// Steps 2 to 5 of a batch in one resident kernel: a barrier of the grid costs a third of a launch.
#pragma once

#include <cstddef>

#include <vespid/graph/detail/batch/commit.hpp>
#include <vespid/graph/detail/batch/merge.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// What one launch does. It stops after the plan if others must first plan, or agree.
struct step_choice {
  bool search = false;
  bool plan = false;
  bool apply = false;  ///< Merges and commits; or, if a plan ran short, frees what it reserved.
  batch_status* report = nullptr;      ///< Gets the status as the plan left it.
  batch_counters* to_clear = nullptr;  ///< For the next batch.
};

VESPID_DEVICE inline void clear_counters(group lanes, batch_counters& counters) {
  if (lanes.rank() == 0) {
    counters.status = {};
    counters.tiles[0] = counters.tiles[1] = counters.revived = 0;
  }
  for (std::size_t i = lanes.rank(); i < most_sections; i += group::size) {
    counters.sections[0][i] = counters.sections[1][i] = {};
  }
}

template <bool HasValues>
void run_steps(const step_choice& steps, const key_search& search, const store_update& update,
               std::size_t most_groups) {
  run_resident<tile_map>(most_groups, [=] VESPID_DEVICE(grid all, tile_map & map) {
    if (steps.search) {
      search_keys<HasValues>(all, search);
      all.sync();
    }
    const bool can_plan = update.status->can_plan(update.row_capacity);
    if (steps.plan) {
      if (can_plan) plan_rows(all, update);
      all.sync();
    }
    // The last group is the least likely to have other work.
    if (all.group_index() + 1 == all.groups()) {
      if (steps.report != nullptr && all.lanes().rank() == 0) *steps.report = *update.status;
      if (steps.to_clear != nullptr) clear_counters(all.lanes(), *steps.to_clear);
    }
    if (!steps.apply || !can_plan) return;
    const bool commits = update.status->can_commit(update.row_capacity);
    if (commits) merge_lists<HasValues>(all, map, update, search.values);
    commit_rows(all, update, commits);
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
