// Step 2 of a batch: look each key up in its list, and keep those that change something.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/fold.hpp>
#include <vespid/graph/detail/batch/order.hpp>
#include <vespid/parallel/detail/crew.hpp>

namespace vespid::detail {

/// A vertex that the batch names as a source. Its counts are of all the changes before its own.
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
  std::uint32_t* origins = nullptr;  ///< Where in the final_values each one's are; null if none.
};

/// What the search found for each sorted key.
struct verdicts {
  static constexpr std::uint8_t starts_row = 4;  ///< Added to a change_kind.

  std::uint32_t* positions;
  std::uint8_t* flags;
};

/// All that step 2 reads and writes for one store.
struct key_search {
  batch_view batch;
  sorted_keys sorted;
  rows_view rows;
  vertex_id row_bound;  ///< Rows from here on are empty.
  final_values values;
  verdicts found;
  change_list changes;
  batch_faults* faults;
  batch_status::store* tallies;
  change_tally* parts;
  change_tally* sections;  ///< All zeros.
};

inline namespace VESPID_BACKEND {

VESPID_DEVICE inline void count_loop(change_tally& loops, change_kind kind) {
  if (kind == change_kind::inserted) add_together(loops.inserted, 1);
  if (kind == change_kind::erased) add_together(loops.erased, 1);
  if (kind == change_kind::changed) add_together(loops.changed, 1);
}

/// Gives key `i` its verdict. The last key of each arc speaks for all of them.
template <bool HasValues>
VESPID_DEVICE void look_up(const key_search& search, std::size_t i) {
  const batch_view& batch = search.batch;
  const sorted_keys& sorted = search.sorted;
  const arc_key* const keys = sorted.keys.current;
  const vertex_id source = source_of(keys[i]);
  const vertex_id target = target_of(keys[i]);
  const bool starts_row = source != no_vertex && (i == 0 || source_of(keys[i - 1]) != source);
  change_kind kind = change_kind::none;

  if (source != no_vertex && (i + 1 == sorted.count || keys[i + 1] != keys[i])) {
    const row_record row = source < search.row_bound ? search.rows.records[source] : row_record{};
    const vertex_id* const list = search.rows.targets + row.first_slot();
    const auto at = partition_point(0U, row.degree, [&](auto k) { return list[k] < target; });
    const bool was_there = at < row.degree && list[at] == target;
    const bool stays = batch.inserts(batch.kinds == nullptr ? 0 : sorted.updates.current[i]);
    if (stays != was_there) kind = stays ? change_kind::inserted : change_kind::erased;

    if (HasValues && stays) {
      arc_history history(batch, search.rows, search.values.layout,
                          was_there ? row.first_slot() + at : no_slot);
      replay(history, batch, sorted, i);
      if (history.weight_is_lost()) report_fault(search.faults->sum, sorted.updates.current[i]);
      if (history.write_values(search.values, i) && was_there) kind = change_kind::changed;
    }
    if (source == target) count_loop(search.tallies->loops, kind);
    search.found.positions[i] = at;
  }
  search.found.flags[i] = static_cast<std::uint8_t>(kind) + (starts_row ? verdicts::starts_row : 0);
}

VESPID_DEVICE inline change_tally tally_of(verdicts found, std::size_t i) {
  const auto kind = static_cast<change_kind>(found.flags[i] % verdicts::starts_row);
  return {found.flags[i] >= verdicts::starts_row, kind == change_kind::inserted,
          kind == change_kind::erased, kind == change_kind::changed};
}

/// Enters key `i` in the change list, given the tally of all the keys before it.
VESPID_DEVICE inline void list_change(const key_search& search, std::size_t i, change_tally before,
                                      change_tally own) {
  const change_list& out = search.changes;
  const arc_key key = search.sorted.keys.current[i];
  const std::uint32_t change = before.changes();
  if (own.rows != 0) {
    out.rows[before.rows] = {source_of(key), change, before.inserted, before.erased};
  }
  if (own.changes() != 0) {
    out.placements[change] = {search.found.positions[i], before.inserted - before.erased};
    out.keys[change] = key;
    out.kinds[change] = static_cast<change_kind>(search.found.flags[i] % verdicts::starts_row);
    if (out.origins != nullptr) out.origins[change] = static_cast<std::uint32_t>(i);
  }
  if (i + 1 == search.sorted.count) {
    const change_tally all = before + own;
    out.rows[all.rows] = {no_vertex, all.changes(), all.inserted, all.erased};
    out.placements[all.changes()] = {0, all.inserted - all.erased};
    search.tallies->total = all;
  }
}

/// The whole step in launches of its own, each of which fills the device.
template <bool HasValues>
void search_keys(const key_search& search) {
  for_each(search.sorted.count,
           [=] VESPID_DEVICE(std::size_t i) { look_up<HasValues>(search, i); });
  scan<change_tally>(
      search.sorted.count,
      [found = search.found] VESPID_DEVICE(std::size_t i) { return tally_of(found, i); },
      [=] VESPID_DEVICE(std::size_t i, change_tally before, change_tally own) {
        list_change(search, i, before, own);
      });
}

/// The whole step within a kernel. Each group takes one part of the keys.
template <bool HasValues>
VESPID_DEVICE void search_keys(grid all, const key_search& search) {
  const group lanes = all.lanes();
  const std::size_t part = all.group_index();
  const std::size_t parts = minimum{}(all.groups(), most_sections * parts_per_section);
  const std::size_t length = round_up(divide_up(search.sorted.count, parts), group::size);
  const std::size_t begin = part * length;
  const std::size_t end = minimum{}(begin + length, search.sorted.count);
  const std::size_t section = part / parts_per_section;

  if (begin < end) {
    change_tally own;
    for (std::size_t i = begin + lanes.rank(); i < end; i += group::size) {
      look_up<HasValues>(search, i);
      own = own + tally_of(search.found, i);
    }
    own = reduce_lanes(lanes, own);
    if (lanes.rank() == 0) {
      search.parts[part] = own;
      atomic_add(search.sections[section].rows, own.rows);
      atomic_add(search.sections[section].inserted, own.inserted);
      atomic_add(search.sections[section].erased, own.erased);
      atomic_add(search.sections[section].changed, own.changed);
    }
  }
  all.sync();
  if (begin >= end) return;

  change_tally before;
  for (std::size_t i = lanes.rank(); i < maximum{}(section, part % parts_per_section);
       i += group::size) {
    if (i < section) before = before + search.sections[i];
    if (i < part % parts_per_section)
      before = before + search.parts[section * parts_per_section + i];
  }
  before = reduce_lanes(lanes, before);
  for (std::size_t first = begin; first < end; first += group::size) {
    const std::size_t i = first + lanes.rank();
    const change_tally own = i < end ? tally_of(search.found, i) : change_tally{};
    const change_tally through = before + inclusive_sum(lanes, own);
    if (i < end) list_change(search, i, through - own, own);
    before = lanes.shuffle(through, group::size - 1);
  }
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
