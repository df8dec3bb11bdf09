// Folds the updates of an arc that a batch repeats many times, as a parallel reduction.
//
// The sorted keys of one arc are a run. Counting from the run's own start, every 32 updates are a
// block of level 1, every 32 of those a block of level 2, and so on. One thread folds each whole
// block, a level at a time. The thread of the run's last key then folds the largest blocks that
// cover the run. The grouping depends on the run alone, so a sum has the same bits on any device,
// with any number of threads or ranks, and at both ends of an undirected edge.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/fold.hpp>

namespace vespid::detail {

/// The whole blocks of all runs. Two blocks of one length start at least that far apart, so a
/// block's start, divided by its length, gives it a place of its own within its level.
struct repeat_blocks {
  static constexpr unsigned level_bits = 5;
  static constexpr std::uint32_t fan_in = 1U << level_bits;

  net_update* folded = nullptr;  ///< The folded blocks. A level of n places lies from n up to 2n.
  std::uint32_t* longest = nullptr;  ///< The most keys of one run in whole blocks; starts as 0.
  bool last_decides = false;  ///< An arc's last update overrides the rest, so none is folded.

  /// The length of `folded` for so many keys. If it is 0, there are no blocks.
  [[nodiscard]] VESPID_HOST_DEVICE std::size_t room_for(std::size_t keys) const {
    return last_decides ? 0 : 2 * (keys / fan_in);
  }
};

/// Whether the last insertion of an arc sets every value that an earlier update could change.
inline bool last_update_decides(const batch_view& batch, const value_layout& layout) {
  if (batch.duplicates != on_duplicate::replace || batch.latest.exists()) return false;
  std::uint32_t given = batch.given_weights == weight_type::none ? 0 : 1;
  for (const void* column : batch.columns) given += column == nullptr ? 0 : 1;
  return batch.kinds == nullptr || given == layout.count;
}

inline namespace VESPID_BACKEND {

class run_folder {
 public:
  VESPID_DEVICE run_folder(const batch_view& batch, const value_layout& layout,
                           const sorted_keys& sorted, const repeat_blocks& blocks)
      : rules_(batch, layout), sorted_(sorted), blocks_(blocks) {}

  /// Folds all whole blocks. Every thread of the grid calls it, and may then read any of them.
  VESPID_DEVICE void fold_blocks(grid all) const {
    if (blocks_.room_for(sorted_.count) == 0) return;
    for (unsigned level = 1;; ++level) {
      const auto places = static_cast<std::uint32_t>(sorted_.count >> bits_of(level));
      const auto share = static_cast<std::uint32_t>(round_up(divide_up(places, all.groups()),  //
                                                             group::size));
      const auto first = static_cast<std::uint32_t>(all.group_index()) * share;
      for (std::uint32_t place = first + all.lanes().rank();
           place < minimum{}(first + share, places); place += group::size) {
        fold_block(level, place);
      }
      all.sync();
      if (*blocks_.longest >> bits_of(level) < repeat_blocks::fan_in) return;
    }
  }

  /// Writes at `place` the values that an arc ends with, whose last key is at `last`. Returns
  /// whether any value differs from what the arc has at `slot`, which may be no_slot.
  VESPID_DEVICE bool write_values(std::size_t last, const rows_view& rows, slot_id slot,
                                  const final_values& out, std::size_t place,
                                  batch_faults& faults) const {
    net_update net = rules_.of_slot(rows, slot);
    append_run(net, static_cast<std::uint32_t>(last));
    if (rules_.loses_weight(net)) report_fault(faults.sum, sorted_.updates.current[last]);
    return rules_.write_values(net, rows, slot, out, place);
  }

 private:
  /// Appends to `net` the updates of the run whose last key is at `last`.
  VESPID_DEVICE void append_run(net_update& net, std::uint32_t last) const {
    std::uint32_t next = blocks_.last_decides ? last : start_of_run(last);
    while (last + 1 - next >= repeat_blocks::fan_in) {
      const unsigned level = (bit_width(last + 1 - next) - 1) / repeat_blocks::level_bits;
      rules_.append(net, stored(level, next));
      next += 1U << bits_of(level);
    }
    for (; next <= last; ++next) rules_.append(net, update_at(next));
  }

  VESPID_DEVICE static unsigned bits_of(unsigned level) {
    return level * repeat_blocks::level_bits;
  }

  /// Finds the first key of a run by galloping backwards, so that a short run costs few reads.
  [[nodiscard]] VESPID_DEVICE std::uint32_t start_of_run(std::uint32_t inside) const {
    const arc_key* const keys = sorted_.keys.current;
    const arc_key key = keys[inside];
    std::uint32_t step = 1;
    for (; step <= inside && keys[inside - step] == key; step *= 2) inside -= step;
    return partition_point(step <= inside ? inside - step + 1 : 0, inside,
                           [&](std::uint32_t i) { return keys[i] != key; });
  }

  [[nodiscard]] VESPID_DEVICE net_update& stored(unsigned level, std::uint32_t start) const {
    const auto places = static_cast<std::uint32_t>(sorted_.count) >> bits_of(level);
    return blocks_.folded[places + (start >> bits_of(level))];
  }

  [[nodiscard]] VESPID_DEVICE net_update update_at(std::uint32_t place) const {
    return rules_.of_update(sorted_.updates.current[place]);
  }

  /// Folds the block that has this place, if there is one. Such a block would hold the key at
  /// `probe`.
  VESPID_DEVICE void fold_block(unsigned level, std::uint32_t place) const {
    const arc_key* const keys = sorted_.keys.current;
    const std::uint32_t length = 1U << bits_of(level);
    const std::uint32_t probe = place * length + (length - 1);
    if (keys[probe] == no_key) return;
    const std::uint32_t run = start_of_run(probe);
    const std::uint32_t start = probe - (probe - run) % length;
    const std::uint32_t end = start + length;
    if (end > sorted_.count || keys[end - 1] != keys[probe]) return;

    const std::uint32_t part = length / repeat_blocks::fan_in;
    net_update net = level == 1 ? update_at(start) : stored(level - 1, start);
    if (level == 1) {
      for (std::uint32_t next = start + 1; next < end; ++next) rules_.append(net, update_at(next));
    } else {
      for (std::uint32_t next = start + part; next < end; next += part)
        rules_.append(net, stored(level - 1, next));
    }
    stored(level, start) = net;
    const bool is_last = end + length > sorted_.count || keys[end + length - 1] != keys[probe];
    if (level == 1 && is_last) atomic_max(*blocks_.longest, end - run);
  }

  update_folder rules_;
  const sorted_keys& sorted_;
  const repeat_blocks& blocks_;
};

/// run_folder::fold_blocks in a launch of its own.
inline void fold_repeats(const batch_view& batch, const value_layout& layout,
                         const sorted_keys& sorted, const repeat_blocks& blocks) {
  if (blocks.room_for(sorted.count) == 0) return;
  run_resident<char>(divide_up(sorted.count, repeat_blocks::fan_in * group::size),
                     [=] VESPID_DEVICE(grid all, char&) {
                       run_folder(batch, layout, sorted, blocks).fold_blocks(all);
                     });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
