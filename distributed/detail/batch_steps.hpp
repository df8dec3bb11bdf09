// The kernels that a sharded batch runs before and after the store's own kernels. None is
// collective.
#pragma once

#include <cstdint>
#include <vector>

#include <vespid/distributed/detail/arc_buffer.hpp>
#include <vespid/distributed/detail/shard_ref.hpp>
#include <vespid/graph/changes.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail {

struct packed_arcs {
  arc_buffer arcs;
  std::vector<stretch> out;  ///< The stretch of `arcs` that goes to each rank.
};

struct arc_changes {
  change_counts arcs;
  change_counts loops;

  VESPID_HOST_DEVICE arc_changes operator+(const arc_changes& other) const {
    const auto add = [](change_counts a, change_counts b) {
      return change_counts{a.inserted + b.inserted, a.erased + b.erased, a.changed + b.changed};
    };
    return {add(arcs, other.arcs), add(loops, other.loops)};
  }
};

/// Throws invalid_input for a bad update. Returns one past the greatest id that is inserted.
template <device_kind Kind>
vertex_id run_check_batch(backend<Kind>, const batch_view& batch);

/// The arcs that the updates stand for: one for each, or if `both_ways` one from each end.
template <device_kind Kind>
packed_arcs run_pack_arcs(backend<Kind>, const batch_view& batch, const batch_form& form,
                          vertex_partition partition, bool both_ways);

/// The ends of the insertions that are in `erased`, perhaps repeated.
template <device_kind Kind>
device_array<vertex_id> run_find_revived(backend<Kind>, const batch_view& batch,
                                         vertex_set_view erased);

/// Turns the log's rows into ids, and counts its changes. It allocates nothing.
template <device_kind Kind>
arc_changes run_close_log(backend<Kind>, const shard_ref& own, change_log& log);

/// This rank's edges that have an end in `set`.
template <device_kind Kind>
edge_pairs run_edges_at(backend<Kind>, const shard_ref& own, vertex_set_view set);

template <device_kind Kind>
coo_arrays run_own_arcs(backend<Kind>, const shard_ref& own);

/// A hash that sums to zero over all ranks if each arc's mirror image exists, with the same weight.
template <device_kind Kind>
std::uint64_t run_imbalance(backend<Kind>, const shard_ref& own);

}  // namespace vespid::detail
