// Step 1 of a batch: check each update, turn it into keys, and sort them. The sort is stable, so
// the updates of one arc stay in the order in which they were given.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/batch/status.hpp>
#include <vespid/graph/detail/batch_view.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/grid_loops.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {

/// Which arcs an update of (u, v) stands for.
enum class orientation : std::uint8_t { forward, backward, both };

inline orientation orientation_of(std::size_t store_index, bool directed) {
  if (store_index == 1) return orientation::backward;
  return directed ? orientation::forward : orientation::both;
}

inline std::size_t count_keys(const batch_view& batch, orientation way) {
  return way == orientation::both ? 2 * batch.count : batch.count;
}

struct sorted_keys {
  std::size_t count = 0;
  double_buffer<arc_key> keys{};
  /// The update that each key comes from. Null if all updates of an arc are alike.
  double_buffer<std::uint32_t> updates{};

  VESPID_DEVICE void put(std::size_t place, arc_key key, std::size_t update) const {
    keys.current[place] = key;
    if (updates.current != nullptr) updates.current[place] = static_cast<std::uint32_t>(update);
  }
  // These two take no branch, so that the loads for several keys overlap.
  [[nodiscard]] VESPID_DEVICE bool starts_row(std::size_t i) const {
    const vertex_id source = source_of(keys.current[i]);
    const vertex_id before = source_of(keys.current[i > 0 ? i - 1 : i]);
    return source != no_vertex && (i == 0 || before != source);
  }
  /// The last key of each arc stands for all the arc's keys.
  [[nodiscard]] VESPID_DEVICE bool is_last_of_arc(std::size_t i) const {
    const arc_key key = keys.current[i];
    const arc_key next = keys.current[i + 1 < count ? i + 1 : i];
    return source_of(key) != no_vertex && (i + 1 == count || next != key);
  }
  [[nodiscard]] VESPID_DEVICE bool inserts(const batch_view& batch, std::size_t i) const {
    return batch.inserts(batch.kinds == nullptr ? 0 : updates.current[i]);
  }
};

inline namespace VESPID_BACKEND {

VESPID_DEVICE inline void report_fault(std::uint32_t& fault, std::size_t update) {
  raise_to(fault, ~static_cast<std::uint32_t>(update));
}

/// Reports the update's faults. Returns the id bound that it needs.
VESPID_DEVICE inline vertex_id check_update(const batch_view& batch, std::size_t i, arc_key pair,
                                            batch_faults& faults) {
  const vertex_id larger_id = maximum{}(source_of(pair), target_of(pair));
  if (larger_id >= batch.id_limit) report_fault(faults.id, i);
  if (batch.kinds != nullptr && batch.kinds[i] > update_kind::insert) report_fault(faults.kind, i);
  if (batch.inserts(i) && std::isnan(batch.weight(i))) report_fault(faults.weight, i);
  return batch.inserts(i) ? larger_id + 1 : 0;
}

/// Loads the pairs of updates `first`, `first + group::size` and so on, all before any is used.
template <std::size_t Count>
VESPID_DEVICE void load_pairs(const batch_view& batch, std::size_t first, arc_key (&pairs)[Count]) {
  VESPID_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    const std::size_t i = minimum{}(first + k * group::size, batch.count - 1);
    pairs[k] = key_of(batch.sources[i], batch.targets[i]);
  }
}

/// Calls visit(place, key) for the one or two keys of update `i`. Places count the unsorted keys.
template <class Index, class Visit>
VESPID_DEVICE void for_each_key(const batch_view& batch, orientation way, Index i, arc_key pair,
                                Visit visit) {
  const arc_key mirror = key_of(target_of(pair), source_of(pair));
  const bool is_dropped = pair == mirror && batch.drop_loops && batch.inserts(i);
  const arc_key key = way == orientation::backward ? mirror : pair;
  visit(way == orientation::both ? 2 * i : i, is_dropped ? no_key : key);
  if (way == orientation::both) visit(2 * i + 1, pair == mirror ? no_key : mirror);
}

/// Only an id from `id_bound` on is reported as new.
inline void pack_keys(const batch_view& batch, orientation way, vertex_id id_bound,
                      const sorted_keys& out, batch_status* status) {
  constexpr std::size_t updates_per_lane = 4;
  constexpr std::size_t updates_per_group = updates_per_lane * group::size;
  const auto pack = [=] VESPID_DEVICE(group lanes, std::size_t part) {
    const std::size_t first = part * updates_per_group + lanes.rank();
    arc_key pairs[updates_per_lane];
    load_pairs(batch, first, pairs);
    vertex_id bound = 0;
    VESPID_UNROLL
    for (std::size_t k = 0; k < updates_per_lane; ++k) {
      const std::size_t i = first + k * group::size;
      if (i >= batch.count) break;
      bound = maximum{}(bound, check_update(batch, i, pairs[k], status->faults));
      for_each_key(batch, way, i, pairs[k],
                   [&](std::size_t place, arc_key key) { out.put(place, key, i); });
    }
    if (!any(lanes, bound > id_bound)) return;
    bound = reduce_lanes(lanes, bound, maximum{});
    if (lanes.rank() == 0) raise_to(status->id_bound, bound);
  };
  for_each_group(divide_up(batch.count, updates_per_group), pack);
}

/// Up to this many keys, rank_keys is quicker than the two launches that pack and sort them.
inline std::size_t most_keys_to_rank() {
  return group::size == 1 ? 0 : maximum{}(resident_groups() / 2, std::size_t{64});
}

/// The number of keys that sort before `own`, whose place among the unsorted keys is `own_place`.
VESPID_DEVICE inline std::uint32_t rank_of(group lanes, const batch_view& batch, orientation way,
                                           arc_key own, std::uint32_t own_place) {
  constexpr std::uint32_t loads = 8;
  const auto count = static_cast<std::uint32_t>(batch.count);
  std::uint32_t before = 0;
  for (std::uint32_t first = lanes.rank(); first < count; first += loads * group::size) {
    arc_key pairs[loads];
    load_pairs(batch, first, pairs);
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < loads; ++k) {
      const std::uint32_t i = first + k * group::size;
      for_each_key(batch, way, minimum{}(i, count - 1), pairs[k],
                   [&](std::uint32_t place, arc_key key) {
                     before += (i < count) & (place < own_place ? key <= own : key < own);
                   });
    }
  }
  return reduce_lanes(lanes, before);
}

/// All of step 1 within a resident kernel: a group takes one key, and counts those before it.
VESPID_DEVICE inline void rank_keys(grid all, const batch_view& batch, orientation way,
                                    vertex_id id_bound, const sorted_keys& out,
                                    batch_status& status) {
  distribute_to_groups(all, out.count, [&](std::size_t own_place) {
    const std::size_t i = way == orientation::both ? own_place / 2 : own_place;
    const arc_key pair = key_of(batch.sources[i], batch.targets[i]);
    arc_key own = no_key;
    for_each_key(batch, way, i, pair, [&](std::size_t place, arc_key key) {
      if (place == own_place) own = key;
    });
    const std::uint32_t rank =
        rank_of(all.lanes(), batch, way, own, static_cast<std::uint32_t>(own_place));
    if (all.lanes().rank() != 0) return;
    out.put(rank, own, i);
    const vertex_id bound = check_update(batch, i, pair, status.faults);
    if (bound > id_bound) raise_to(status.id_bound, bound);
  });
}

/// `usual_bound` is above nearly all the ids; it only guides the sort.
inline void sort_batch(sorted_keys& batch, vertex_id usual_bound) {
  const unsigned key_bits = 32 + bit_width(usual_bound > 0 ? usual_bound - 1 : 0);
  if (batch.updates.current == nullptr) {
    sort_keys(batch.keys, batch.count, key_bits);
  } else {
    sort_pairs(batch.keys, batch.updates, batch.count, key_bits);
  }
}

inline vertex_id greatest_id(const batch_view& batch) {
  return reduce(
      batch.count, vertex_id{0},
      [sources = batch.sources, targets = batch.targets]
      VESPID_DEVICE(std::size_t i) { return maximum{}(sources[i], targets[i]); },
      maximum{});
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
