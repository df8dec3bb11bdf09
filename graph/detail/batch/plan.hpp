// Step 3 of a batch: decide where each list will lie, and reserve every block that takes.
//
// Nothing is modified yet, so a lack of memory leaves the graph as it was. A group plans a bundle
// of rows, one for each lane, and cuts the arcs that those rows must rewrite into equal tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/search.hpp>
#include <vespid/graph/detail/frozen_rows.hpp>
#include <vespid/graph/detail/row_store.hpp>

namespace vespid::detail {

/// Arcs `begin` to `degree` of the new list are to be written. An empty list has no_block.
struct alignas(16) row_plan {
  block_id old_block = no_block;
  block_id new_block = no_block;
  std::uint32_t degree = 0;
  std::uint32_t begin = 0;
};

/// The tiles of a bundle are consecutive.
struct merge_tile {
  std::uint32_t bundle;
  std::uint32_t index;         ///< Within the bundle.
  std::uint32_t columns_read;  ///< How many of its columns the merge has finished reading.
};

inline namespace VESPID_BACKEND {

inline constexpr std::uint32_t tile_arcs = group::size == 1 ? 1024 : 256;

/// All that the last three steps share for one store.
struct store_update {
  row_record* records;
  vertex_id* targets;
  void* values[max_value_columns];
  frozen_rows frozen;  ///< The newest snapshot's. Its blocks are neither written nor freed.
  slot_allocator allocator;
  change_list changes;
  row_plan* plans;
  merge_tile* tiles;
  std::uint32_t* tile_count;
  batch_status* status;
  std::size_t store;         ///< Its place in the status.
  std::size_t row_capacity;  ///< The least of any store of the graph.

  [[nodiscard]] VESPID_DEVICE const change_tally& total() const {
    return status->stores[store].total;
  }
};

/// A group that plans or commits takes up to this many bundles at once.
inline constexpr std::uint32_t most_bundles = 4;

/// Some consecutive bundles.
struct bundle_run {
  std::uint32_t first;
  std::uint32_t end_row;

  /// This lane's row in bundle `i` of the run; it may be end_row or more.
  [[nodiscard]] VESPID_DEVICE std::uint32_t row(group lanes, std::uint32_t i) const {
    return (first + i) * group::size + lanes.rank();
  }
};

/// Calls body(lanes, bundle_run) to cover all rows. Runs are long only when there are enough of
/// them to keep every group busy.
template <class Body>
VESPID_DEVICE void for_each_run(grid all, const store_update& update, const Body& body) {
  const std::uint32_t rows = update.total().rows;
  const auto groups = static_cast<std::uint32_t>(all.groups());
  const std::uint32_t length = minimum{}(divide_up(rows, groups * group::size), +most_bundles);
  for (auto first = static_cast<std::uint32_t>(all.group_index()) * length;
       first * group::size < rows; first += groups * length) {
    body(all.lanes(), bundle_run{first, minimum{}((first + length) * group::size, rows)});
  }
}

/// What a batch does to one row, and what the row is now. It is read without branches, so that the
/// loads for several rows overlap.
struct row_facts {
  row_record old{};
  std::uint32_t inserted = 0;
  std::uint32_t erased = 0;
  std::uint32_t first_position = 0;
  std::uint32_t tag = 0;  ///< Of its block's slab; 0 if it changes no block that it may write.

  row_facts() = default;
  VESPID_DEVICE row_facts(const store_update& update, std::size_t row, bool exists) {
    const row_header own = update.changes.rows[exists ? row : 0];
    const row_header next = update.changes.rows[exists ? row + 1 : 0];
    const bool changes = own.first_change != next.first_change;
    inserted = next.inserted - own.inserted;
    erased = next.erased - own.erased;
    if (changes) old = update.records[own.vertex];
    first_position = update.changes.placements[own.first_change].position;
    if (old.degree > 0) tag = update.allocator.pool.tags()[old.block / chunk_units];
    if (update.frozen.block_of(own.vertex) == old.block) tag = 0;
  }
};

struct row_needs {
  row_plan plan;  ///< As if it stayed where it is.
  std::uint32_t new_units = 0;
  bool must_move = false;
  bool only_for_direction = false;  ///< Its block suits it, but it goes against the batch.
};

VESPID_DEVICE inline row_needs needs_of(const row_facts& row, bool backward) {
  const std::uint32_t degree = row.old.degree + row.inserted - row.erased;
  const block_id block = row.old.degree > 0 ? row.old.block : no_block;
  if (degree == 0) return {{.old_block = block}};

  const std::uint32_t units = units_for(degree);
  const std::uint32_t capacity = row.tag > 0 ? size_class(row.tag - 1).units() : 0;
  // A block shrinks late, so that inserting and then erasing does not move a list twice.
  const bool suits = units <= capacity && units > capacity / 3;
  const bool goes_against = (backward ? row.erased : row.inserted) > 0;
  if (suits && !goes_against) return {{block, block, degree, row.first_position}};
  return {{block, block, degree, 0}, units, units > capacity || goes_against, suits};
}

/// A tile reads all its arcs before it writes any, so a list within one has no direction. Leaving
/// such lists in place keeps them in order of vertex, which is how algorithms read them.
VESPID_DEVICE inline void stay_within_tiles(group lanes, row_needs& needs) {
  if (!any(lanes, needs.only_for_direction)) return;
  const std::uint32_t arcs = needs.plan.degree - needs.plan.begin;
  const std::uint32_t place = (inclusive_sum(lanes, arcs) - arcs) % tile_arcs;
  if (needs.only_for_direction && arcs <= tile_arcs - place) needs = {needs.plan};
}

/// Reserves and numbers the tiles of a run, whose lanes have `arcs` to write in each bundle.
VESPID_DEVICE inline void list_tiles(group lanes, const store_update& update, bundle_run run,
                                     const std::uint32_t (&arcs)[most_bundles]) {
  std::uint32_t tiles[most_bundles];
  std::uint32_t total = 0;
  VESPID_UNROLL
  for (std::uint32_t i = 0; i < most_bundles; ++i) {
    tiles[i] = static_cast<std::uint32_t>(
        divide_up(reduce_lanes(lanes, std::uint64_t{arcs[i]}), tile_arcs));
    total += tiles[i];
  }
  if (total == 0) return;
  merge_tile* next =
      update.tiles + once(lanes, [&] { return atomic_add(*update.tile_count, total); });
  VESPID_UNROLL
  for (std::uint32_t i = 0; i < most_bundles; next += tiles[i++]) {
    for (std::uint32_t k = lanes.rank(); k < tiles[i]; k += group::size)
      next[k] = {run.first + i, k, 0};
  }
}

VESPID_DEVICE inline void plan_rows(grid all, const store_update& update) {
  for_each_run(all, update, [&](group lanes, bundle_run run) {
    const bool backward = update.total().goes_backward();
    row_facts facts[most_bundles];
    VESPID_UNROLL
    for (std::uint32_t i = 0; i < most_bundles; ++i) {
      facts[i] = {update, run.row(lanes, i), run.row(lanes, i) < run.end_row};
    }
    row_needs needs[most_bundles];
    std::uint32_t units[most_bundles];
    VESPID_UNROLL
    for (std::uint32_t i = 0; i < most_bundles; ++i) {
      needs[i] = needs_of(facts[i], backward);
      stay_within_tiles(lanes, needs[i]);
      units[i] = needs[i].new_units;
    }

    block_id blocks[most_bundles];
    allocate_each(lanes, update.allocator, units, blocks);

    // A list that only wanted a smaller block can stay: erasing needs no memory of its own.
    bool is_short = false;
    std::uint32_t arcs[most_bundles];
    VESPID_UNROLL
    for (std::uint32_t i = 0; i < most_bundles; ++i) {
      row_plan plan = needs[i].plan;
      if (blocks[i] != no_block) plan.new_block = blocks[i];
      if (run.row(lanes, i) < run.end_row) update.plans[run.row(lanes, i)] = plan;
      is_short = is_short || (blocks[i] == no_block && needs[i].must_move);
      arcs[i] = plan.degree - plan.begin;
    }
    if (!any(lanes, is_short)) return list_tiles(lanes, update, run, arcs);
    if (lanes.rank() == 0) atomic_store(update.status->short_of_room[update.store], 1);
  });
}

/// What all the new blocks would cost the pool.
inline std::int64_t words_needed(const store_update& update, std::size_t rows) {
  auto words = make_array<std::int64_t>(divide_up(rows, group::size));
  std::int64_t* const of_bundle = words.data();
  for_each_lane(rows, [=] VESPID_DEVICE(group lanes, std::size_t row) {
    row_needs needs = needs_of({update, row, row < rows}, update.total().goes_backward());
    stay_within_tiles(lanes, needs);
    const std::int64_t sum = reduce_lanes(lanes, words_for(needs.new_units));
    if (lanes.rank() == 0) of_bundle[row / group::size] = sum;
  });
  return reduce(words.size(), std::int64_t{0},
                [=] VESPID_DEVICE(std::size_t bundle) { return of_bundle[bundle]; });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
