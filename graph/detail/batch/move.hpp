// Step 4 of a batch: give the lists that move their new blocks, and free the old ones that no
// snapshot has. A freed block keeps its contents, so the merge can still read it.
#pragma once

#include <cstddef>

#include <vespid/graph/detail/batch/plan.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Calls visit(row_move) for each, in whole groups: spare lanes get one that trades nothing.
template <class Visit>
VESPID_DEVICE void for_each_move(grid all, const store_update& update, const Visit& visit) {
  const std::size_t count = update.counters->moves;
  for (std::size_t first = all.group_index() * group::size; first < count;
       first += all.groups() * group::size) {
    const std::size_t i = first + all.lanes().rank();
    visit(i < count ? update.moves[i] : row_move{});
  }
}

/// The end of the plan, once all moves are listed. It ends in a barrier if it does anything.
VESPID_DEVICE inline void take_runs(grid all, const store_update& update) {
  if (update.counters->takes_runs == 0) return;
  for_each_move(all, update, [&](const row_move& move) {
    const bool takes_run = move.trade.take_class == row_move::run;
    row_plan& plan = update.plans[move.row];
    const block_id run =
        update.allocator.allocate(all.lanes(), takes_run ? units_for(plan.degree) : 0);
    if (!takes_run) return;
    plan.new_block = run;
    if (run == no_block) atomic_store(update.status->short_of_room[update.store], 1);
  });
  all.sync();
}

VESPID_DEVICE inline void move_rows(grid all, const trade_terms& terms,
                                    const store_update& update) {
  const bulk_allocator& heap = update.allocator;
  terms.prepare(all, heap, update.new_slabs);
  for_each_move(all, update, [&](const row_move& move) {
    row_plan& plan = update.plans[move.row];
    const block_id old_block =
        move.trade.give_class != page_trade::none ? plan.old_block : no_block;
    if (move.trade.takes()) plan.new_block = terms.take(heap, update.new_slabs, move.trade);
    if (move.trade.gives()) terms.give(heap, move.trade, old_block);
    heap.free(all.lanes(), move.trade.give_class == row_move::run ? old_block : no_block);
  });
  terms.give_left_overs(all, heap, update.new_slabs);
  all.sync();
  terms.settle(all, heap);
}

/// Frees the runs of a plan that will not be applied. Its pages were only booked.
VESPID_DEVICE inline void cancel_moves(grid all, const store_update& update) {
  for_each_move(all, update, [&](const row_move& move) {
    const bool took_run = move.trade.take_class == row_move::run;
    update.allocator.free(all.lanes(), took_run ? update.plans[move.row].new_block : no_block);
  });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
