// Step 4 of a batch: give the lists that move their new blocks, and free the old ones that no
// snapshot has. A freed block keeps its contents, so the merge can still read it.
#pragma once

#include <cstddef>

#include <vespid/graph/detail/batch/plan.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Calls visit(row_move) for each move, in whole groups: spare lanes get a move that allocates and
/// frees nothing.
template <class Visit>
VESPID_DEVICE void for_each_move(grid all, const store_update& update, const Visit& visit) {
  const std::size_t count = update.counters->moves;
  for (std::size_t first = all.group_index() * group::size; first < count;
       first += all.groups() * group::size) {
    const std::size_t i = first + all.lanes().rank();
    visit(i < count ? update.moves[i] : row_move{});
  }
}

/// Allocates the runs of chunks. This ends the plan, once all moves are listed. It ends in a
/// barrier if it does anything.
VESPID_DEVICE inline void allocate_runs(grid all, const store_update& update) {
  if (update.counters->allocates_runs == 0) return;
  for_each_move(all, update, [&](const row_move& move) {
    const bool allocates_run = move.request.allocate_class == row_move::run;
    row_plan& plan = update.plans[move.row];
    const block_id run =
        update.allocator.allocate(all.lanes(), allocates_run ? units_for(plan.degree) : 0);
    if (!allocates_run) return;
    plan.new_block = run;
    if (run == no_block) atomic_store(update.status->short_of_room[update.store], 1);
  });
  all.sync();
}

VESPID_DEVICE inline void move_rows(grid all, const bulk_allocation& bulk,
                                    const store_update& update) {
  const bulk_allocator& heap = update.allocator;
  bulk.prepare(all, heap, update.new_slabs);
  for_each_move(all, update, [&](const row_move& move) {
    row_plan& plan = update.plans[move.row];
    const block_id old_block =
        move.request.free_class != page_request::none ? plan.old_block : no_block;
    if (move.request.allocates())
      plan.new_block = bulk.allocate(heap, update.new_slabs, move.request);
    if (move.request.frees()) bulk.free(heap, move.request, old_block);
    heap.free(all.lanes(), move.request.free_class == row_move::run ? old_block : no_block);
  });
  bulk.queue_unused_pages(all, heap, update.new_slabs);
  all.sync();
  bulk.commit(all, heap);
}

/// Frees the runs of a plan that will not be applied. The plan's pages were only counted, not
/// allocated.
VESPID_DEVICE inline void cancel_moves(grid all, const store_update& update) {
  for_each_move(all, update, [&](const row_move& move) {
    const bool has_run = move.request.allocate_class == row_move::run;
    update.allocator.free(all.lanes(), has_run ? update.plans[move.row].new_block : no_block);
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
