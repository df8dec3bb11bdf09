// The steps of a batch in one resident kernel: a barrier of the grid costs a third of a launch.
#pragma once

#include <cstddef>

#include <vespid/graph/detail/batch/merge.hpp>
#include <vespid/graph/detail/batch/move.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// What one launch does. A launch stops after the plan if other stores or ranks must first plan, or
/// agree.
struct step_choice {
  bool order = false;
  bool search = false;
  bool plan = false;
  bool apply = false;                  ///< Moves and merges; or, if a plan ran short, cancels it.
  batch_status* report = nullptr;      ///< Gets the status as the plan left it.
  batch_counters* to_clear = nullptr;  ///< The counters to clear for the next batch.
};

/// What a group keeps in its shared memory, step by step.
union step_memory {
  request_counter requests_by_class;
  bulk_allocation bulk;
  tile_map map;
};

VESPID_DEVICE inline void clear_counters(group lanes, batch_counters& counters) {
  if (lanes.rank() == 0) {
    counters.status = {};
    counters.revived = 0;
  }
  for (std::size_t store = 0; store < 2; ++store) {
    plan_counters& plan = counters.plans[store];
    if (lanes.rank() == 0)
      plan.tiles = plan.moves = plan.allocates_runs = counters.longest_runs[store] = 0;
    for (std::size_t c = lanes.rank(); c < page_classes; c += group::size) {
      plan.pages.classes[c].counts = 0;
    }
    for (std::size_t i = lanes.rank(); i < most_sections; i += group::size) {
      counters.sections[store][i] = {};
    }
  }
}

template <bool HasValues>
void run_steps(const step_choice& steps, const key_search& search, const store_update& update,
               std::size_t most_groups) {
  run_resident<step_memory>(most_groups, [=] VESPID_DEVICE(grid all, step_memory & shared) {
    const group lanes = all.lanes();
    batch_status& status = *update.status;
    if (steps.order) {
      rank_keys(all, search.batch, search.way, search.first_new_id, search.sorted, status);
      all.sync();
    }
    if (steps.search) {
      search_keys<HasValues>(all, search);
      all.sync();
    }
    const bool can_plan = status.can_plan(update.row_capacity);
    if (steps.plan) {
      if (can_plan) plan_rows(all, shared.requests_by_class, update);
      all.sync();
      allocate_runs(all, update);
    }
    // All groups come to the same answer, and no group reads what the reporting group writes.
    const bool has_moves = update.counters->moves > 0;
    const bool has_room =
        !has_moves || shared.bulk.plan(lanes, update.allocator, update.counters->pages);
    if (all.group_index() == all.groups() / 2) {
      if (lanes.rank() == 0 && !has_room) status.short_of_room[update.store] = 1;
      if (lanes.rank() == 0 && steps.report != nullptr) *steps.report = status;
      if (steps.to_clear != nullptr) clear_counters(lanes, *steps.to_clear);
    }
    if (!steps.apply) return;
    if (!has_room || !status.can_commit(update.row_capacity)) return cancel_moves(all, update);
    if (has_moves) move_rows(all, shared.bulk, update);
    merge_lists<HasValues>(all, shared.map, update, search.values);
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
