// Step 3 of a batch: decide which lists must move, and count the blocks that the moves allocate and
// free.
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

/// A row that allocates a block, or frees one, or both.
struct alignas(16) row_move {
  /// As the class of a page_request, this stands for a run of chunks. Runs are rare, and may be
  /// refused although the pool has room, so the plan itself allocates them, through the warp
  /// allocator.
  static constexpr std::uint8_t run = page_classes;

  std::uint32_t row;
  page_request request;
};

/// The tiles of a bundle are consecutive, and every bundle has at least one.
struct merge_tile {
  std::uint32_t bundle;
  std::uint32_t index;         ///< The tile's place within the bundle.
  std::uint32_t columns_read;  ///< How many of the tile's columns the merge has finished reading.
};

inline namespace VESPID_BACKEND {

inline constexpr std::uint32_t tile_arcs = group::size == 1 ? 1024 : 256;

/// All that the last three steps share for one store.
struct store_update {
  row_record* records;
  vertex_id* targets;
  void* values[max_value_columns];
  frozen_rows frozen;  ///< The newest snapshot's rows, whose blocks are neither written nor freed.
  bulk_allocator allocator;
  change_list changes;
  row_plan* plans;
  row_move* moves;
  chunk_id* new_slabs;
  merge_tile* tiles;
  plan_counters* counters;
  batch_status* status;
  std::size_t store;         ///< The store's place in the status.
  std::size_t row_capacity;  ///< The least row capacity of any store of the graph.
  /// Lists that only want smaller blocks stay, so that erasing needs no memory.
  bool skip_shrinking;
  bool shifts_no_arc;  ///< Then every list can be rewritten in either direction.

  [[nodiscard]] VESPID_DEVICE const change_tally& total() const {
    return status->stores[store].total;
  }
};

/// A group plans up to this many consecutive bundles at once.
inline constexpr std::uint32_t most_bundles = 4;

/// What a batch does to one row, and what the row is now. The facts are read without branches, so
/// that the loads for several rows overlap.
struct row_facts {
  row_record old{};
  std::uint32_t inserted = 0;
  std::uint32_t erased = 0;
  std::uint32_t first_position = 0;
  /// The tag of the block's slab; 0 if the row does not change, has no block, or shares it with a
  /// snapshot.
  std::uint32_t tag = 0;

  row_facts() = default;
  VESPID_DEVICE row_facts(const store_update& update, std::size_t row, bool exists) {
    const row_header own = update.changes.rows[exists ? row : 0];
    const row_header next = update.changes.rows[exists ? row + 1 : 0];
    const bool changes = own.first_change != next.first_change;
    inserted = next.inserted - own.inserted;
    erased = next.erased - own.erased;
    if (changes) old = update.records[own.vertex];
    // Rewriting all of a list that lies in one or two sectors costs less than this load.
    if (old.degree > 2 * slots_per_unit) {
      first_position = update.changes.placements[own.first_change].position;
    }
    if (old.degree > 0) tag = update.allocator.pool.tags()[old.block / chunk_units];
    if (update.frozen.block_of(own.vertex) == old.block) tag = 0;
  }
};

struct row_needs {
  row_plan plan;  ///< The plan as if the list stayed in its block.
  std::uint32_t new_units = 0;
  /// The block's size suits the list, which moves only because it changes against the batch's
  /// direction.
  bool only_for_direction = false;
};

VESPID_DEVICE inline row_needs needs_of(const row_facts& row, const store_update& update) {
  const std::uint32_t degree = row.old.degree + row.inserted - row.erased;
  const block_id block = row.old.degree > 0 ? row.old.block : no_block;
  if (degree == 0) return {{.old_block = block}};

  const std::uint32_t units = units_for(degree);
  const std::uint32_t capacity = row.tag > 0 ? size_class(row.tag - 1).units() : 0;
  // A block shrinks late, so that inserting and then erasing does not move a list twice.
  const bool suits = units <= capacity && (units > capacity / 3 || update.skip_shrinking);
  const bool goes_against =
      !update.shifts_no_arc && (update.total().goes_backward() ? row.erased : row.inserted) > 0;
  if (suits && !goes_against) return {{block, block, degree, row.first_position}};
  return {{block, block, degree, 0}, units, suits};
}

/// A tile reads all its arcs before it writes any, so a list within one tile can be rewritten in
/// either direction. Leaving such lists in place keeps them in order of vertex, which is how
/// algorithms read them.
VESPID_DEVICE inline void stay_within_tiles(group lanes, row_needs& needs) {
  if (!any(lanes, needs.only_for_direction)) return;
  const std::uint32_t arcs = needs.plan.degree - needs.plan.begin;
  const std::uint32_t place = (inclusive_sum(lanes, arcs) - arcs) % tile_arcs;
  if (needs.only_for_direction && arcs <= tile_arcs - place) needs = {needs.plan};
}

VESPID_DEVICE inline page_request request_for(const row_facts& row, const row_needs& needs) {
  const auto class_byte = [](std::uint32_t index) {
    return static_cast<std::uint8_t>(minimum{}(index, std::uint32_t{row_move::run}));
  };
  page_request request;
  if (needs.new_units > 0)
    request.allocate_class = class_byte(size_class::holding(needs.new_units).index());
  if (row.tag > 0 && (needs.new_units > 0 || needs.plan.degree == 0)) {
    request.free_class = class_byte(row.tag - 1);
  }
  return request;
}

/// Plans the rows from those of bundle `first` to `end_row`, and lists their tiles and moves.
VESPID_DEVICE inline void plan_bundles(group lanes, request_counter& requests_by_class,
                                       const store_update& update, std::uint32_t first,
                                       std::uint32_t end_row) {
  const auto own_row = [&](std::uint32_t i) { return (first + i) * group::size + lanes.rank(); };
  row_facts facts[most_bundles];
  VESPID_UNROLL
  for (std::uint32_t i = 0; i < most_bundles; ++i) {
    facts[i] = {update, own_row(i), own_row(i) < end_row};
  }

  page_request requests[most_bundles];
  std::uint32_t tiles[most_bundles] = {};
  std::uint32_t movers[most_bundles] = {};
  std::uint32_t all_tiles = 0;
  std::uint32_t all_moves = 0;
  VESPID_UNROLL
  for (std::uint32_t i = 0; i < most_bundles; ++i) {
    if ((first + i) * group::size >= end_row) break;
    row_needs needs = needs_of(facts[i], update);
    stay_within_tiles(lanes, needs);
    requests[i] = request_for(facts[i], needs);
    if (requests[i].allocate_class == row_move::run)
      atomic_store(update.counters->allocates_runs, 1);
    if (own_row(i) < end_row) update.plans[own_row(i)] = needs.plan;

    const std::uint64_t arcs =
        reduce_lanes(lanes, std::uint64_t{needs.plan.degree - needs.plan.begin});
    tiles[i] = maximum{}(static_cast<std::uint32_t>(divide_up(arcs, tile_arcs)), 1U);
    movers[i] =
        lanes.ballot((requests[i].allocate_class & requests[i].free_class) != page_request::none);
    all_tiles += tiles[i];
    all_moves += count_bits(movers[i]);
  }

  // These two places are not read until the ranks are being assigned too, so that the waits
  // overlap.
  std::uint32_t next_tile = 0;
  std::uint32_t next_move = 0;
  if (lanes.rank() == 0) next_tile = atomic_add(update.counters->tiles, all_tiles);
  if (all_moves > 0) {
    if (lanes.rank() == 0) next_move = atomic_add(update.counters->moves, all_moves);
    requests_by_class.assign_ranks(lanes, update.counters->pages, requests);
  }
  next_tile = lanes.shuffle(next_tile, 0);
  next_move = lanes.shuffle(next_move, 0);
  VESPID_UNROLL
  for (std::uint32_t i = 0; i < most_bundles; ++i) {
    for (std::uint32_t k = lanes.rank(); k < tiles[i]; k += group::size) {
      update.tiles[next_tile + k] = {first + i, k, 0};
    }
    if ((movers[i] >> lanes.rank() & 1U) != 0) {
      update.moves[next_move + rank_among(lanes, movers[i])] = {own_row(i), requests[i]};
    }
    next_tile += tiles[i];
    next_move += count_bits(movers[i]);
  }
}

/// A group takes several bundles at once only if there are enough to keep all groups busy.
VESPID_DEVICE inline void plan_rows(grid all, request_counter& requests_by_class,
                                    const store_update& update) {
  const std::uint32_t rows = update.total().rows;
  const auto groups = static_cast<std::uint32_t>(all.groups());
  const std::uint32_t length = minimum{}(divide_up(rows, groups * group::size), +most_bundles);
  for (auto first = static_cast<std::uint32_t>(all.group_index()) * length;
       first * group::size < rows; first += groups * length) {
    plan_bundles(all.lanes(), requests_by_class, update, first,
                 minimum{}((first + length) * group::size, rows));
  }
}

/// The words of the pool that all the new blocks would take.
inline std::int64_t words_needed(const store_update& update, std::size_t rows) {
  auto words = make_array<std::int64_t>(divide_up(rows, group::size));
  std::int64_t* const of_bundle = words.data();
  for_each_lane(rows, [=] VESPID_DEVICE(group lanes, std::size_t row) {
    row_needs needs = needs_of({update, row, row < rows}, update);
    stay_within_tiles(lanes, needs);
    const std::int64_t sum = reduce_lanes(lanes, words_for(needs.new_units));
    if (lanes.rank() == 0) of_bundle[row / group::size] = sum;
  });
  return reduce(words.size(), std::int64_t{0},
                [=] VESPID_DEVICE(std::size_t bundle) { return of_bundle[bundle]; });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
