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

namespace vespid::detail::id_mapping {

/// A proposal writes its new ids behind the first `size`, where no reader looks, and makes room for
/// them in `slots`. So a commit only indexes them, and a proposal that is dropped needs no undoing.
struct store {
  store(id_kind held, device on);

  [[nodiscard]] char* pool_start() const { return pool ? pool->data<char>() : nullptr; }

  /// The ids in order of position.
  [[nodiscard]] column_ref ids() const { return {values.data(), true, pool_start()}; }

  id_kind kind;
  device where;
  hasher hash;

  std::mutex mutex;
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

/// Takes in the proposed ids up to position `end`.
template <device_kind Kind>
void run_commit(backend<Kind>, store& map, vertex_id end);

}  // namespace vespid::detail::id_mapping
