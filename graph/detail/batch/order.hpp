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
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {

/// Which arcs an update of (u, v) stands for.
enum class orientation : std::uint8_t { forward, backward, both };

struct sorted_keys {
  std::size_t count = 0;
  double_buffer<arc_key> keys{};
  /// The update that each key comes from. Null if all updates of an arc are alike.
  double_buffer<std::uint32_t> updates{};
};

inline namespace VESPID_BACKEND {

VESPID_DEVICE inline void report_fault(std::uint32_t& fault, std::size_t update) {
  const auto mark = ~static_cast<std::uint32_t>(update);
  if (atomic_load(fault) < mark) atomic_max(fault, mark);
}

VESPID_DEVICE inline void check_update(const batch_view& batch, std::size_t i, vertex_id larger_id,
                                       batch_faults& faults) {
  if (larger_id >= batch.id_limit) report_fault(faults.id, i);
  if (batch.kinds != nullptr && batch.kinds[i] > update_kind::insert) report_fault(faults.kind, i);
  if (batch.inserts(i) && std::isnan(batch.weight(i))) report_fault(faults.weight, i);
}

inline void pack_keys(const batch_view& batch, orientation way, vertex_id id_bound,
                      const sorted_keys& out, batch_status* status) {
  constexpr std::size_t updates_per_lane = 4;
  constexpr std::size_t updates_per_group = updates_per_lane * group::size;
  const auto pack = [=] VESPID_DEVICE(group lanes, std::size_t part) {
    const auto emit = [&](std::size_t place, arc_key key, std::size_t update) {
      out.keys.current[place] = key;
      if (out.updates.current != nullptr) {
        out.updates.current[place] = static_cast<std::uint32_t>(update);
      }
    };
    const std::size_t first = part * updates_per_group + lanes.rank();
    arc_key pairs[updates_per_lane];  // All of a lane's pairs are loaded before the first is used.
    VESPID_UNROLL
    for (std::size_t k = 0; k < updates_per_lane; ++k) {
      const std::size_t i = minimum{}(first + k * group::size, batch.count - 1);
      pairs[k] = key_of(batch.sources[i], batch.targets[i]);
    }
    vertex_id bound = 0;
    VESPID_UNROLL
    for (std::size_t k = 0; k < updates_per_lane; ++k) {
      const std::size_t i = first + k * group::size;
      if (i >= batch.count) break;
      const vertex_id u = source_of(pairs[k]);
      const vertex_id v = target_of(pairs[k]);
      check_update(batch, i, maximum{}(u, v), status->faults);
      if (batch.inserts(i)) bound = maximum{}(bound, maximum{}(u, v) + 1);

      const bool dropped = u == v && batch.drop_loops && batch.inserts(i);
      const arc_key key = way == orientation::backward ? key_of(v, u) : key_of(u, v);
      emit(way == orientation::both ? 2 * i : i, dropped ? no_key : key, i);
      if (way == orientation::both) emit(2 * i + 1, u == v ? no_key : key_of(v, u), i);
    }
    if (!any(lanes, bound > id_bound)) return;
    bound = reduce_lanes(lanes, bound, maximum{});
    if (lanes.rank() == 0 && bound > atomic_load(status->id_bound)) {
      atomic_max(status->id_bound, bound);
    }
  };
  for_each_group(divide_up(batch.count, updates_per_group), pack);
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
