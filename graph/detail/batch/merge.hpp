// Step 5 of a batch: write the new lists, and point the vertex records at them.
//
// A group takes a tile of output arcs, which may be many short lists or a piece of a hub. Between
// two changes, old arcs keep their order and move by one distance. So the group marks where each
// row and each change lands in the tile, and every arc follows the last mark before it.
//
// A tile reads all its arcs before it writes any. In a list that is rewritten in place, it then
// waits until the neighbouring tiles have read the slots that it is about to overwrite. Tiles are
// taken in the order that puts those neighbours first, so waiting cannot deadlock.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/plan.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// One lane's row, and the part of it that lies in a tile.
struct row_window {
  row_plan plan;
  vertex_id vertex = no_vertex;
  std::uint32_t old_degree = 0;
  std::uint32_t first_change = 0;
  std::uint32_t end_change = 0;
  std::uint32_t growth_before = 0;  ///< What the earlier rows add to `placement::growth`.
  std::uint32_t distance = 0;       ///< The farthest that an arc moves within the block.
  std::uint32_t begin = 0;          ///< The arcs of the new list that are in the tile.
  std::uint32_t end = 0;
  std::uint32_t place = 0;  ///< Where in the tile `begin` is.

  VESPID_DEVICE row_window(group lanes, const store_update& update, merge_tile tile) {
    const std::size_t row = std::size_t{tile.bundle} * group::size + lanes.rank();
    if (row < update.total().rows) {
      const row_header own = update.changes.rows[row];
      const row_header next = update.changes.rows[row + 1];
      plan = update.plans[row];
      vertex = own.vertex;
      first_change = own.first_change;
      end_change = next.first_change;
      growth_before = own.inserted - own.erased;
      old_degree = plan.degree - (next.inserted - own.inserted) + (next.erased - own.erased);
      if (plan.old_block == plan.new_block) {
        distance = (next.inserted - own.inserted) + (next.erased - own.erased);
      }
    }
    const std::int64_t length = plan.degree - plan.begin;
    const std::int64_t start =
        inclusive_sum(lanes, length) - length - std::int64_t{tile.index} * tile_arcs;
    const std::int64_t from = maximum{}(start, std::int64_t{0});
    const std::int64_t to = minimum{}(start + length, std::int64_t{tile_arcs});
    if (from < to) {
      place = static_cast<std::uint32_t>(from);
      begin = plan.begin + static_cast<std::uint32_t>(from - start);
      end = begin + static_cast<std::uint32_t>(to - from);
    }
  }

  [[nodiscard]] VESPID_DEVICE bool in_tile() const { return begin < end; }
  [[nodiscard]] VESPID_DEVICE bool fills_tile() const { return end - begin == tile_arcs; }
  /// The numbers of the row's arcs that earlier tiles write, and that later tiles write.
  [[nodiscard]] VESPID_DEVICE std::uint32_t before() const {
    return in_tile() ? begin - plan.begin : 0;
  }
  [[nodiscard]] VESPID_DEVICE std::uint32_t after() const {
    return in_tile() ? plan.degree - end : 0;
  }

  /// Prefetches about what the tile will read of the row, so that it arrives while the tile_map is
  /// built. For a list of a sector or two, prefetching costs more than it saves.
  VESPID_DEVICE void fetch_ahead(const store_update& update) const {
    constexpr std::uint32_t arcs_per_line = 32;
    if (!in_tile() || old_degree <= 2 * slots_per_unit) return;
    prefetch(update.changes.keys + first_change);
    const vertex_id* const list = update.targets + row_record{plan.old_block}.first_slot();
    for (std::uint32_t i = begin; i < minimum{}(end, old_degree); i += arcs_per_line)
      prefetch(list + i);
  }

  /// Where in the new list a change lands.
  [[nodiscard]] VESPID_DEVICE static std::uint32_t landing(placement change,
                                                           std::uint32_t growth_before) {
    return change.position + change.growth - growth_before;
  }

  /// The first of the row's changes that lands at `arc` or later, searched by the whole group for
  /// the one lane that says `wanted`. Other lanes get `otherwise`.
  [[nodiscard]] VESPID_DEVICE std::uint32_t first_change_from(group lanes,
                                                              const placement* placements,
                                                              bool wanted, std::uint32_t arc,
                                                              std::uint32_t otherwise) const {
    const std::uint32_t askers = lanes.ballot(wanted);
    if (askers == 0) return otherwise;
    const unsigned asker = lowest_bit(askers);
    const std::uint32_t base = lanes.shuffle(growth_before, asker);
    const std::uint32_t limit = lanes.shuffle(arc, asker);
    const std::uint32_t found = partition_point_together(
        lanes, lanes.shuffle(first_change, asker), lanes.shuffle(end_change, asker),
        [&](std::uint32_t i) { return landing(placements[i], base) < limit; });
    return wanted ? found : otherwise;
  }
};

/// Where each arc of a tile comes from and goes to. It lives in the group's shared memory.
struct tile_map {
  static constexpr std::uint32_t no_change = ~0U;
  static constexpr std::uint8_t unmarked = 0xFF;
  static constexpr std::uint32_t only_stretch = 0;

  struct alignas(8) mark {
    std::uint32_t shift;   ///< An arc's new index less its old one, from here on; it wraps.
    std::uint32_t change;  ///< The change that supplies the arc at the mark itself, if one does.
  };

  struct alignas(16) row {
    block_id old_block;
    block_id new_block;
    std::uint32_t offset;  ///< An arc's index in the new list less its place in the tile.
    std::uint32_t growth_before;
  };

  struct {
    slot_id from;
    slot_id to;
  } stretch;
  mark marks[tile_arcs];
  row rows[group::size];
  std::uint8_t owners[tile_arcs];  ///< The lane whose row a mark belongs to.

  /// Fills in the map, and returns the number of arcs in the tile. For a tile that lies between two
  /// changes of one list, as most of a hub's do, it fills in `stretch` and returns only_stretch.
  VESPID_DEVICE std::uint32_t build(group lanes, const row_window& own,
                                    const placement* placements) {
    const std::uint32_t first =
        own.first_change_from(lanes, placements, own.before() > 0, own.begin, own.first_change);
    if (any(lanes, own.fills_tile()) && try_stretch(lanes, own, first, placements))
      return only_stretch;
    const std::uint32_t end =
        own.first_change_from(lanes, placements, own.after() > 0, own.end, own.end_change);
    const std::uint32_t own_end = own.place + (own.end - own.begin);
    const std::uint32_t arcs = lanes.shuffle(own_end, bit_width(lanes.ballot(own.in_tile())) - 1);

    lanes.sync();
    for (std::uint32_t i = lanes.rank(); i < arcs; i += group::size) owners[i] = unmarked;
    lanes.sync();
    if (own.in_tile()) {
      const std::uint32_t shift =
          own.before() > 0 ? placements[first].growth - own.growth_before : 0;
      rows[lanes.rank()] = {own.plan.old_block, own.plan.new_block, own.begin - own.place,
                            own.growth_before};
      marks[own.place] = {shift, no_change};
      owners[own.place] = static_cast<std::uint8_t>(lanes.rank());
    }
    lanes.sync();

    share_items(lanes, own.in_tile() ? end - first : 0, [&](shared_item item) {
      const std::uint32_t change = lanes.shuffle(first, item.owner) + item.index;
      const std::uint32_t row_end_change = lanes.shuffle(end, item.owner);
      const std::uint32_t row_end = lanes.shuffle(own_end, item.owner);
      if (!item.exists) return;
      const placement here = placements[change];
      const placement next = placements[change + 1];
      const row owner = rows[item.owner];
      const std::uint32_t at = row_window::landing(here, owner.growth_before) - owner.offset;
      // An erasure leaves no arc, so it may land where the next change does, or past the end.
      const bool erases = next.growth + 1 == here.growth;
      const bool is_hidden =
          erases && change + 1 < row_end_change && next.position == here.position + 1;
      if (is_hidden || at >= row_end) return;
      marks[at] = {next.growth - owner.growth_before, erases ? no_change : change};
      owners[at] = static_cast<std::uint8_t>(item.owner);
    });
    lanes.sync();
    return arcs;
  }

 private:
  /// `first` is the first change that lands in the tile or after it.
  VESPID_DEVICE bool try_stretch(group lanes, const row_window& own, std::uint32_t first,
                                 const placement* placements) {
    const placement next = placements[first];
    const bool is_stretch =
        own.fills_tile() &&
        (first == own.end_change || row_window::landing(next, own.growth_before) >= own.end);
    lanes.sync();
    if (is_stretch) {
      const std::uint32_t shift = next.growth - own.growth_before;
      stretch = {row_record{own.plan.old_block}.first_slot() + (own.begin - shift),
                 row_record{own.plan.new_block}.first_slot() + own.begin};
    }
    lanes.sync();
    return any(lanes, is_stretch);
  }
};

/// How a tile of a list that stays in place overlaps its neighbours.
class tile_overlap {
 public:
  VESPID_DEVICE tile_overlap(group lanes, const row_window& own, bool backward) {
    const std::uint32_t read_there = minimum{}(own.distance, backward ? own.before() : own.after());
    const std::uint32_t read_here = minimum{}(own.distance, backward ? own.after() : own.before());
    is_awaited_ = any(lanes, read_there > 0);
    // Only one row can reach past each end of a tile.
    if (const std::uint32_t waiters = lanes.ballot(read_here > 0); waiters != 0) {
      readers_ = divide_up(lanes.shuffle(read_here, lowest_bit(waiters)), tile_arcs);
    }
  }

  /// Signals the tiles that will overwrite what this tile has read, and waits for the tiles that
  /// must read what this tile will overwrite.
  VESPID_DEVICE void wait_for_readers(group lanes, merge_tile* tile, bool backward,
                                      std::uint32_t column_number) const {
    lanes.sync();
    if (is_awaited_ && lanes.rank() == 0) atomic_store<release>(tile->columns_read, column_number);
    if (readers_ == 0) return;
    for (std::uint32_t step = 1 + lanes.rank(); step <= readers_; step += group::size) {
      wait_for_value((backward ? tile + step : tile - step)->columns_read,
                     [=](std::uint32_t columns) { return columns >= column_number; });
    }
    lanes.sync();
  }

 private:
  std::uint32_t readers_ = 0;
  bool is_awaited_ = false;
};

template <class T, class WaitForReaders>
VESPID_DEVICE void move_stretch(group lanes, const T* from, T* to,
                                const WaitForReaders& wait_for_readers) {
  constexpr std::uint32_t rounds = tile_arcs / group::size;
  T values[rounds];
  VESPID_UNROLL
  for (std::uint32_t round = 0; round < rounds; ++round)
    values[round] = from[round * group::size + lanes.rank()];
  wait_for_readers();
  VESPID_UNROLL
  for (std::uint32_t round = 0; round < rounds; ++round)
    to[round * group::size + lanes.rank()] = values[round];
}

/// Writes one column of a tile whose map is built. new_value(change) points at a change's value,
/// and wait_for_readers() is called between the reads and the writes.
template <class T, class NewValue, class WaitForReaders>
VESPID_DEVICE void merge_column(group lanes, const tile_map& map, std::uint32_t arcs, T* column,
                                const NewValue& new_value, const WaitForReaders& wait_for_readers) {
  if (arcs == tile_map::only_stretch) {
    return move_stretch(lanes, column + map.stretch.from, column + map.stretch.to,
                        wait_for_readers);
  }
  constexpr std::uint32_t rounds = tile_arcs / group::size;
  // Left uninitialised, these arrays would hold on to their registers from tile to tile.
  T values[rounds] = {};
  std::uint8_t owners[rounds] = {};
  std::uint32_t last_mark = 0;
  VESPID_UNROLL
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const std::uint32_t first = round * group::size;
    if (first >= arcs) break;
    const std::uint32_t at = first + lanes.rank();
    const std::uint32_t marked = lanes.ballot(at < arcs && map.owners[at] != tile_map::unmarked);
    const std::uint32_t up_to_here = marked & (~0U >> (31 - lanes.rank()));
    const std::uint32_t leader = up_to_here != 0 ? first + bit_width(up_to_here) - 1 : last_mark;
    if (marked != 0) last_mark = first + bit_width(marked) - 1;
    if (at >= arcs) continue;

    owners[round] = map.owners[leader];
    const tile_map::mark mark = map.marks[leader];
    const tile_map::row row = map.rows[owners[round]];
    const std::uint32_t old_index = at + row.offset - mark.shift;
    const bool is_new = leader == at && mark.change != tile_map::no_change;
    values[round] = *(is_new ? new_value(mark.change)
                             : column + row_record{row.old_block}.first_slot() + old_index);
  }

  wait_for_readers();
  VESPID_UNROLL
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const std::uint32_t at = round * group::size + lanes.rank();
    if (at >= arcs) break;
    const tile_map::row row = map.rows[owners[round]];
    column[row_record{row.new_block}.first_slot() + (at + row.offset)] = values[round];
  }
}

/// Merges all tiles. For tile_overlap, columns are numbered from 1, beginning with the targets.
template <bool HasValues>
VESPID_DEVICE void merge_lists(grid all, tile_map& map, const store_update& update,
                               const final_values& values) {
  const group lanes = all.lanes();
  const std::uint32_t tiles = update.counters->tiles;
  const bool backward = update.total().goes_backward();
  const auto groups = static_cast<std::uint32_t>(all.groups());
  for (auto turn = static_cast<std::uint32_t>(all.group_index()); turn < tiles; turn += groups) {
    merge_tile* const tile = update.tiles + (backward ? tiles - 1 - turn : turn);
    const merge_tile current{tile->bundle, tile->index};
    const row_window own(lanes, update, current);
    if (current.index == 0 && (own.plan.old_block & own.plan.new_block) != no_block) {
      update.records[own.vertex] =
          own.plan.degree > 0 ? row_record{own.plan.new_block, own.plan.degree} : row_record{};
    }
    if (!any(lanes, own.in_tile())) continue;
    own.fetch_ahead(update);
    const tile_overlap overlap(lanes, own, backward);
    const std::uint32_t arcs = map.build(lanes, own, update.changes.placements);

    // The target is the low half of a key, which comes first in memory.
    static_assert(std::endian::native == std::endian::little);
    merge_column(
        lanes, map, arcs, update.targets,
        [&](std::uint32_t change) {
          return reinterpret_cast<const vertex_id*>(update.changes.keys + change);
        },
        [&] { overlap.wait_for_readers(lanes, tile, backward, 1); });

    for (std::uint32_t c = 0; HasValues && c < values.layout.count; ++c) {
      const auto merge_values = [&]<class T>(T* column) {
        merge_column(
            lanes, map, arcs, column,
            [&](std::uint32_t change) {
              return static_cast<const T*>(values.columns[c]) + update.changes.origins[change];
            },
            [&] { overlap.wait_for_readers(lanes, tile, backward, c + 2); });
      };
      if (values.layout.widths[c] == 4) {
        merge_values(static_cast<std::uint32_t*>(update.values[c]));
      } else {
        merge_values(static_cast<std::uint64_t*>(update.values[c]));
      }
    }
  }
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
