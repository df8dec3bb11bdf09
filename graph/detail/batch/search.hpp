// Step 2 of a batch: look each key up in its list, and keep those that change something.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/order.hpp>
#include <vespid/graph/detail/batch/repeats.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {

/// A vertex that the batch names as a source. The counts are of all the changes to earlier rows.
struct alignas(16) row_header {
  vertex_id vertex;
  std::uint32_t first_change;
  std::uint32_t inserted;
  std::uint32_t erased;
};

struct alignas(8) placement {
  std::uint32_t position;  ///< How many targets of the old list are less than this one.
  std::uint32_t growth;    ///< Insertions less erasures, over all changes before it; it wraps.
};

/// The batch's changes to one store. `rows` and `placements` end with one entry for the totals.
struct change_list {
  row_header* rows = nullptr;
  placement* placements = nullptr;
  arc_key* keys = nullptr;
  change_kind* kinds = nullptr;
  /// Each change's place in the final_values; null if arcs have no values.
  std::uint32_t* origins = nullptr;
  std::uint64_t* values = nullptr;  ///< As in change_log; null if they are not logged.
};

/// What the search found for each sorted key.
struct search_results {
  static constexpr std::uint8_t starts_row = 4;  ///< A flag that is added to a change_kind.

  std::uint32_t* positions;
  std::uint8_t* flags;
};

/// The keys are tallied in parts of this many keys, or of a multiple of it.
inline constexpr std::size_t part_keys = 32;

/// All that the first two steps read and write for one store.
struct key_search {
  batch_view batch;
  orientation way;
  vertex_id first_new_id;  ///< Inserted ids from here on are reported in the status.
  sorted_keys sorted;
  rows_view rows;
  vertex_id row_bound;  ///< Rows from here on are empty.
  final_values values;
  repeat_blocks repeats;
  search_results found;
  change_list changes;
  batch_faults* faults;
  batch_status::store* tallies;
  change_tally* parts;     ///< One tally for every part_keys keys.
  change_tally* sections;  ///< The tallies of the sections, which start as zeros.
};

inline namespace VESPID_BACKEND {

VESPID_DEVICE inline void count_loop(change_tally& loops, change_kind kind) {
  if (kind == change_kind::inserted) add_together(loops.inserted, 1);
  if (kind == change_kind::erased) add_together(loops.erased, 1);
  if (kind == change_kind::changed) add_together(loops.changed, 1);
}

/// Finds what key `i` changes, and where.
template <bool HasValues>
VESPID_DEVICE std::uint8_t look_up(const key_search& search, std::size_t i) {
  const batch_view& batch = search.batch;
  const sorted_keys& sorted = search.sorted;
  const vertex_id source = source_of(sorted.keys.current[i]);
  const vertex_id target = target_of(sorted.keys.current[i]);
  const bool starts_row = sorted.starts_row(i);
  change_kind kind = change_kind::none;
  std::uint32_t at = 0;

  if (sorted.is_last_of_arc(i)) {
    const row_record row = source < search.row_bound ? search.rows.records[source] : row_record{};
    const vertex_id* const list = search.rows.targets + row.first_slot();
    at = partition_point(0U, row.degree, [&](auto k) { return list[k] < target; });
    const bool was_there = at < row.degree && list[at] == target;
    const bool stays = sorted.inserts(batch, i);
    if (stays != was_there) kind = stays ? change_kind::inserted : change_kind::erased;

    if (HasValues && stays) {
      const slot_id slot = was_there ? row.first_slot() + at : no_slot;
      const bool differs =
          run_folder(batch, search.values.layout, sorted, search.repeats)
              .write_values(i, search.rows, slot, search.values, i, *search.faults);
      if (differs && was_there) kind = change_kind::changed;
    }
    if (source == target) count_loop(search.tallies->loops, kind);
  }
  search.found.positions[i] = at;
  return search.found.flags[i] =
             static_cast<std::uint8_t>(kind) + (starts_row ? search_results::starts_row : 0);
}

VESPID_DEVICE inline change_tally tally_of(std::uint8_t flags) {
  const auto kind = static_cast<change_kind>(flags % search_results::starts_row);
  return {flags >= search_results::starts_row, kind == change_kind::inserted,
          kind == change_kind::erased, kind == change_kind::changed};
}

/// The sum of one key's tally from each lane in `mask`.
VESPID_DEVICE inline change_tally tally_lanes(group lanes, change_tally own, std::uint32_t mask) {
  const auto count = [&](std::uint32_t one) { return count_bits(lanes.ballot(one != 0) & mask); };
  return {count(own.rows), count(own.inserted), count(own.erased), count(own.changed)};
}

/// Looks up the keys from `begin` to `end`, and returns their tally.
template <bool HasValues>
VESPID_DEVICE change_tally search_part(group lanes, const key_search& search, std::size_t begin,
                                       std::size_t end) {
  change_tally total;
  for (std::size_t first = begin; first < end; first += group::size) {
    const std::size_t i = first + lanes.rank();
    total = total + tally_lanes(lanes, tally_of(i < end ? look_up<HasValues>(search, i) : 0), ~0U);
  }
  return total;
}

/// Logs the values that the arc of key `i` has, at `position` in its list, and those that it gets.
VESPID_DEVICE inline void log_values(const key_search& search, std::size_t i,
                                     std::uint32_t position, change_kind kind,
                                     std::uint64_t* logged) {
  const value_layout& layout = search.values.layout;
  const bool was_there = kind != change_kind::inserted;
  const vertex_id source = source_of(search.sorted.keys.current[i]);
  const slot_id slot = was_there ? search.rows.records[source].first_slot() + position : no_slot;
  for (std::uint32_t c = 0; c < layout.count; ++c) {
    const std::uint32_t width = layout.widths[c];
    logged[2 * c] = was_there ? read_bits(search.rows.values[c], width, slot) : layout.blank(c);
    logged[2 * c + 1] = kind == change_kind::erased ? layout.blank(c)
                                                    : read_bits(search.values.columns[c], width, i);
  }
}

/// Enters the keys from `begin` to `end` in the change list, given the tally of all earlier keys.
template <bool HasValues>
VESPID_DEVICE void list_part(group lanes, const key_search& search, std::size_t begin,
                             std::size_t end, change_tally earlier) {
  const change_list& out = search.changes;
  for (std::size_t first = begin; first < end; first += group::size) {
    const std::size_t i = minimum{}(first + lanes.rank(), end - 1);
    const arc_key key = search.sorted.keys.current[i];
    const std::uint32_t position = search.found.positions[i];
    const std::uint8_t flags = first + lanes.rank() < end ? search.found.flags[i] : 0;
    const change_tally own = tally_of(flags);
    const change_tally before = earlier + tally_lanes(lanes, own, (1U << lanes.rank()) - 1);
    const std::uint32_t change = before.changes();
    if (own.rows != 0) {
      out.rows[before.rows] = {source_of(key), change, before.inserted, before.erased};
    }
    if (own.changes() != 0) {
      out.placements[change] = {position, before.inserted - before.erased};
      out.keys[change] = key;
      const auto kind = static_cast<change_kind>(flags % search_results::starts_row);
      out.kinds[change] = kind;
      if (HasValues) out.origins[change] = static_cast<std::uint32_t>(i);
      if (HasValues && out.values != nullptr) {
        log_values(search, i, position, kind,
                   out.values + std::size_t{change} * 2 * search.values.layout.count);
      }
    }
    earlier = earlier + tally_lanes(lanes, own, ~0U);
  }
  if (end == search.sorted.count && lanes.rank() == 0) {
    out.rows[earlier.rows] = {no_vertex, earlier.changes(), earlier.inserted, earlier.erased};
    out.placements[earlier.changes()] = {0, earlier.inserted - earlier.erased};
    search.tallies->total = earlier;
  }
}

/// Runs all of step 2 in launches of its own, each of which fills the device.
template <bool HasValues>
void search_keys(const key_search& search) {
  const std::size_t count = search.sorted.count;
  const std::size_t parts = divide_up(count, part_keys);
  change_tally* const tallies = search.parts;
  if (HasValues) fold_repeats(search.batch, search.values.layout, search.sorted, search.repeats);
  for_each_group(parts, [=] VESPID_DEVICE(group lanes, std::size_t part) {
    const change_tally own = search_part<HasValues>(lanes, search, part * part_keys,
                                                    minimum{}((part + 1) * part_keys, count));
    if (lanes.rank() == 0) tallies[part] = own;
  });
  scan<change_tally>(
      parts, [=] VESPID_DEVICE(std::size_t part) { return tallies[part]; },
      [=] VESPID_DEVICE(std::size_t part, change_tally before, change_tally) {
        tallies[part] = before;
      });
  for_each_group(parts, [=] VESPID_DEVICE(group lanes, std::size_t part) {
    list_part<HasValues>(lanes, search, part * part_keys, minimum{}((part + 1) * part_keys, count),
                         tallies[part]);
  });
}

/// Runs all of step 2 within a resident kernel. Each group takes one part, whose length grows with
/// the batch.
template <bool HasValues>
VESPID_DEVICE void search_keys(grid all, const key_search& search) {
  const group lanes = all.lanes();
  const std::size_t part = all.group_index();
  const std::size_t parts = minimum{}(all.groups(), most_sections * parts_per_section);
  const std::size_t length = round_up(divide_up(search.sorted.count, parts), part_keys);
  const std::size_t begin = part * length;
  const std::size_t end = minimum{}(begin + length, search.sorted.count);
  const std::size_t section = part / parts_per_section;

  if (HasValues)
    run_folder(search.batch, search.values.layout, search.sorted, search.repeats).fold_blocks(all);
  const change_tally own = search_part<HasValues>(lanes, search, begin, end);
  if (begin < end && lanes.rank() == 0) {
    search.parts[part] = own;
    atomic_add(search.sections[section].rows, own.rows);
    atomic_add(search.sections[section].inserted, own.inserted);
    atomic_add(search.sections[section].erased, own.erased);
    atomic_add(search.sections[section].changed, own.changed);
  }
  all.sync();
  if (begin >= end) return;

  change_tally earlier;
  for (std::size_t i = lanes.rank(); i < section; i += group::size) {
    earlier = earlier + search.sections[i];
  }
  for (std::size_t i = section * parts_per_section + lanes.rank(); i < part; i += group::size) {
    earlier = earlier + search.parts[i];
  }
  list_part<HasValues>(lanes, search, begin, end, reduce_lanes(lanes, earlier));
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
