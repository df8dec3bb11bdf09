// What an id map holds, and the kernels that work on it.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>

#include <vespid/graph/ids/detail/keys.hpp>
#include <vespid/graph/ids/detail/staged_ids.hpp>
#include <vespid/graph/ids/id_map.hpp>
#include <vespid/memory/detail/address_range.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/detail/forks.hpp>

namespace vespid::detail::id_mapping {

/// Entries are numbered from 0 as they come. In a map that was placed, the first have positions of
/// their own, and the later ones follow from `bound` on.
struct placement {
  const vertex_id* positions = nullptr;  ///< By entry.
  const vertex_id* entries = nullptr;    ///< By position; no_vertex where there is none.
  vertex_id count = 0;
  vertex_id bound = 0;

  [[nodiscard]] VESPID_HOST_DEVICE vertex_id position_of(vertex_id entry) const {
    if (entry == id_map::absent) return entry;
    return entry < count ? positions[entry] : entry - count + bound;
  }
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id entry_at(vertex_id position) const {
    return position < bound ? entries[position] : position - bound + count;
  }
};

/// A proposal writes its new ids behind the first `size`, where no reader looks, and makes room for
/// them in `slots`. So a commit only indexes them, and a proposal that is dropped needs no undoing.
struct store {
  store(id_kind held, device on);

  [[nodiscard]] char* pool_start() const { return pool ? pool->data<char>() : nullptr; }

  [[nodiscard]] placement places() const {
    return {positions.data(), entries.data(), static_cast<vertex_id>(positions.size()),
            static_cast<vertex_id>(entries.size())};
  }
  [[nodiscard]] vertex_id bound() const {
    const placement own = places();
    return size > own.count ? size - own.count + own.bound : own.bound;
  }

  /// The ids in order of entry.
  [[nodiscard]] column_ref ids() const { return {values.data(), true, pool_start()}; }

  id_kind kind;
  device where;
  hasher hash;

  fork_aware_mutex mutex;
  std::atomic<vertex_id> size = 0;
  std::uint64_t latest_ticket = 0;

  device_array<std::uint64_t> slots;  ///< A hash_index of positions, at most half full.
  device_array<std::int64_t> values;  ///< The numbers, or the texts' offsets in `pool`.
  std::optional<address_range> pool;
  std::size_t pool_used = 0;
  /// What `size` and `pool_used` are once all of the latest proposal is in. A commit then need not
  /// ask the device.
  vertex_id proposed_size = 0;
  std::size_t proposed_pool_used = 0;
  device_array<vertex_id> positions;  ///< These two are as in `placement`, and never change.
  device_array<vertex_id> entries;
};

/// For tests: the maps that the calling thread makes next keep only these bits of each hash.
void keep_hash_bits(std::uint64_t mask);

struct plan {
  device_array<vertex_id> positions;
  vertex_id new_ids = 0;
};

template <device_kind Kind>
device_array<vertex_id> run_find(backend<Kind>, const store& map, const staged_ids& batch);

template <device_kind Kind>
id_array run_ids_at(backend<Kind>, const store& map, std::span<const vertex_id> positions);

template <device_kind Kind>
plan run_propose(backend<Kind>, store& map, const staged_ids& batch, id_order order);

/// Gives a new map's entries their positions. Throws invalid_input unless all are distinct and
/// below `bound`.
template <device_kind Kind>
void run_place(backend<Kind>, store& map, std::span<const vertex_id> taken,
               std::span<const vertex_id> free, vertex_id bound);

/// The position of each entry.
template <device_kind Kind>
device_array<vertex_id> run_positions(backend<Kind>, const store& map);

/// Takes in the proposed ids up to entry `end`.
template <device_kind Kind>
void run_commit(backend<Kind>, store& map, vertex_id end);

}  // namespace vespid::detail::id_mapping
