// Builds a store from its first batch. The keys are ordered and their repeats folded as for any
// batch. But there is no list to search or merge with, and nobody reads the changes, so each key
// goes straight to its slot.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/bad_update.hpp>
#include <vespid/graph/detail/batch/repeats.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/lay_out_rows.hpp>

namespace vespid::detail {

struct key_counts {
  std::uint32_t rows = 0;
  std::uint32_t arcs = 0;
  std::uint32_t loops = 0;

  VESPID_HOST_DEVICE key_counts operator+(const key_counts& other) const {
    return {rows + other.rows, arcs + other.arcs, loops + other.loops};
  }
};

/// Where a row starts among the arcs that the batch leaves.
struct alignas(8) row_start {
  vertex_id vertex;
  std::uint32_t first_arc;
};

inline namespace VESPID_BACKEND {

/// Tells the row and the arc of each of 32 sorted keys.
struct alignas(16) key_marks {
  static constexpr std::uint32_t keys = 32;

  std::uint32_t starts_row = 0;  ///< A bit for each key.
  std::uint32_t is_arc = 0;
  std::uint32_t earlier_rows = 0;
  std::uint32_t earlier_arcs = 0;

  [[nodiscard]] VESPID_DEVICE std::uint32_t rows_through(unsigned key) const {
    return earlier_rows + count_bits(starts_row << (keys - 1 - key));
  }
  [[nodiscard]] VESPID_DEVICE std::uint32_t arcs_before(unsigned key) const {
    return earlier_arcs + count_bits(is_arc & ((1U << key) - 1));
  }
};

/// Fills in a key_marks for every 32 keys, and returns the totals.
inline key_counts mark_keys(const batch_view& batch, const sorted_keys& sorted, key_marks* marks) {
  const std::size_t parts = divide_up(sorted.count, key_marks::keys);
  for_each_group(parts, [=] VESPID_DEVICE(group lanes, std::size_t part) {
    key_marks own;
    for (unsigned bit = 0; bit < key_marks::keys; bit += group::size) {
      const std::size_t wanted = part * key_marks::keys + bit + lanes.rank();
      const std::size_t i = minimum{}(wanted, sorted.count - 1);
      const arc_key key = sorted.keys.current[i];
      const bool starts_row = sorted.starts_row(i) && i == wanted;
      const bool is_arc = sorted.is_last_of_arc(i) && i == wanted && sorted.inserts(batch, i);
      own.starts_row |= lanes.ballot(starts_row) << bit;
      own.is_arc |= lanes.ballot(is_arc) << bit;
      // Until the scan, this counts the loops among the part's own keys.
      own.earlier_arcs += count_bits(lanes.ballot(is_arc && source_of(key) == target_of(key)));
    }
    if (lanes.rank() == 0) marks[part] = own;
  });
  return scan_to_total<key_counts>(
      parts,
      [=] VESPID_DEVICE(std::size_t part) {
        const key_marks own = marks[part];
        return key_counts{count_bits(own.starts_row), count_bits(own.is_arc), own.earlier_arcs};
      },
      [=] VESPID_DEVICE(std::size_t part, key_counts before, key_counts) {
        marks[part].earlier_rows = before.rows;
        marks[part].earlier_arcs = before.arcs;
      });
}

/// The start of each row, and then the end of the last.
inline device_array<row_start> list_rows(const sorted_keys& sorted, const key_marks* marks,
                                         key_counts total) {
  auto rows = make_array<row_start>(total.rows + 1);
  const std::size_t parts = divide_up(sorted.count, key_marks::keys);
  for_each_lane(parts, [=, row = rows.data()] VESPID_DEVICE(group lanes, std::size_t own_part) {
    if (own_part == 0) row[total.rows] = {no_vertex, total.arcs};
    const key_marks own = own_part < parts ? marks[own_part] : key_marks{};
    share_items(lanes, count_bits(own.starts_row), [&](shared_item item) {
      const key_marks owners = lanes.shuffle(own, item.owner);
      if (!item.exists) return;
      const std::uint32_t r = owners.earlier_rows + item.index;
      const unsigned key = partition_point(0U, +key_marks::keys,
                                           [&](unsigned k) { return owners.rows_through(k) <= r; });
      const std::size_t part = own_part - lanes.rank() + item.owner;
      row[r] = {source_of(sorted.keys.current[part * key_marks::keys + key]),
                owners.arcs_before(key)};
    });
  });
  return rows;
}

template <bool HasValues>
void fill_lists(const row_store& store, const batch_view& batch, const sorted_keys& sorted,
                const key_marks* marks, const row_start* rows, batch_faults* faults) {
  final_values values{store.layout()};
  for (std::uint32_t c = 0; c < values.layout.count; ++c) values.columns[c] = store.values(c);
  repeat_blocks repeats{.last_decides = !HasValues || last_update_decides(batch, values.layout)};
  auto folded = make_array<net_update>(repeats.room_for(sorted.count));
  auto longest = make_zeros<std::uint32_t>(folded.empty() ? 0 : 1);
  repeats.folded = folded.data();
  repeats.longest = longest.data();
  fold_repeats(batch, values.layout, sorted, repeats);

  for_each(sorted.count, [=, records = store.records(),
                          targets = store.targets()] VESPID_DEVICE(std::size_t i) {
    const arc_key key = sorted.keys.current[i];
    const key_marks own = marks[i / key_marks::keys];
    const auto bit = static_cast<unsigned>(i % key_marks::keys);
    if ((own.is_arc >> bit & 1U) == 0) return;
    const std::uint32_t index = own.arcs_before(bit) - rows[own.rows_through(bit) - 1].first_arc;
    const slot_id slot = records[source_of(key)].first_slot() + index;
    targets[slot] = target_of(key);
    if (HasValues) {
      run_folder(batch, values.layout, sorted, repeats)
          .write_values(i, {}, no_slot, values, slot, *faults);
    }
  });
}

/// The store has never had an arc, and the batch is not empty. If this throws, the store is of no
/// further use.
inline graph_counts build_store(row_store& store, const batch_view& batch, orientation way,
                                const budget_source& budget) {
  const std::size_t count = count_keys(batch, way);
  const bool has_values = store.layout().count > 0;
  const std::size_t buffer = round_up(count, group::size);
  auto keys = make_array<arc_key>(2 * buffer);
  auto updates = make_array<std::uint32_t>(has_values || batch.kinds != nullptr ? 2 * buffer : 0);
  sorted_keys sorted{count, {keys.data(), keys.data() + buffer}};
  if (!updates.empty()) sorted.updates = {updates.data(), updates.data() + buffer};

  auto status = make_zeros<batch_status>(1);
  pack_keys(batch, way, 0, sorted, status.data());
  const batch_status packed = read_back(status.data());
  throw_if_faulty(packed.faults, batch);
  sort_batch(sorted, packed.id_bound);
  // A GPU sorts while the host maps the records.
  const vertex_id id_bound = std::max(packed.id_bound, batch.least_id_bound);
  store.cover_rows(id_bound, budget());

  auto marks = make_array<key_marks>(divide_up(count, key_marks::keys));
  const key_counts total = mark_keys(batch, sorted, marks.data());
  const auto rows = list_rows(sorted, marks.data(), total);
  const auto row_at = [row = rows.data()] VESPID_DEVICE(std::size_t r) {
    return new_row{row[r].vertex, row[r + 1].first_arc - row[r].first_arc};
  };
  lay_out_rows(store, total.rows, row_at, budget());
  (has_values ? fill_lists<true> : fill_lists<false>)(store, batch, sorted, marks.data(),
                                                      rows.data(), &status.data()->faults);
  if (has_values) throw_if_faulty(read_back(status.data()).faults, batch);
  return {.id_bound = id_bound, .arcs = total.arcs, .loops = total.loops};
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
