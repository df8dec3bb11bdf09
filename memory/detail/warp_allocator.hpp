// The front of Ouroboros (Winter, Mlakar, Parger and Steinberger, ICS 2020). The lanes of a group
// vote, and one lane asks for all that want the same size class: first the manager, for freed
// pages, and then the bump allocator, for new pages.
#pragma once

#include <cstdint>

#include <vespid/memory/detail/bump_allocator.hpp>
#include <vespid/memory/detail/chunk_pool.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A handle to pass by value into kernels; chunk_heap owns what it points at.
template <class Manager>
struct warp_allocator {
  struct bin {
    Manager freed;
    bump_allocator fresh;
  };

  chunk_pool pool;
  bin* bins = nullptr;  ///< One bin for each size class.
  std::uint32_t classes = 0;

  /// Every lane of the group calls this. Gives no_block to a lane that asks for 0 units, or for
  /// more than is left.
  template <class Group>
  [[nodiscard]] VESPID_DEVICE block_id allocate(Group lanes, std::uint32_t units) const {
    size_class kind = size_class::holding(units > 0 ? units : 1);
    bool wanted = units > 0 && kind.index() < classes;
    if (!any(lanes, wanted)) return no_block;
    if (!wanted) kind = size_class(0);

    const bin& own = bins[kind.index()];
    block_id block = own.freed.take(lanes, wanted, pool);
    wanted = wanted && block == no_block;
    while (any(lanes, wanted)) {
      const lane_subset askers(lanes, wanted, kind.index());
      const auto first = askers.once([&] { return own.fresh.draw(askers.size()); });
      if (!wanted) continue;
      while (!own.fresh.try_cut(first + askers.rank(), [&] { return new_slab(kind); }, block))
        pause();
      // The page may have been due from a slab that was refused before memory came back.
      wanted = block == no_block && kind.pages() > 1 && find_room(kind);
    }
    return block;
  }

  /// Every lane of the group calls this, with no_block if it has nothing to free. It never fails,
  /// and it leaves the block's contents alone.
  template <class Group>
  VESPID_DEVICE void free(Group lanes, block_id block) const {
    const bool wanted = block != no_block;
    if (!any(lanes, wanted)) return;
    bins[wanted ? pool.class_of(block).index() : 0].freed.put(lanes, wanted, pool, block);
  }

  /// The pages of a class that need no new slab. No other call may be under way.
  [[nodiscard]] VESPID_DEVICE std::uint64_t free_page_count(size_class kind) const {
    return bins[kind.index()].freed.free_page_count() + bins[kind.index()].fresh.free_page_count();
  }

  [[nodiscard]] VESPID_DEVICE chunk_id new_slab(size_class kind) const {
    chunk_id slab = no_chunk;
    do {
      slab = pool.take_slab(kind, Manager::slab_cost(kind));
    } while (slab == no_chunk && kind.chunks() == 1 && find_room(kind));
    return slab;
  }

 private:
  /// Whether the pool has room for a slab, if need be after taking back empty slabs.
  [[nodiscard]] VESPID_DEVICE bool find_room(size_class kind) const {
    const std::int64_t cost = Manager::slab_cost(kind);
    if constexpr (Manager::returns_slabs) {
      for (std::uint32_t other = 0; other < classes && !pool.has_room(cost);) {
        if (!bins[other].freed.return_empty_slab(pool)) ++other;
      }
    }
    return pool.has_room(cost);
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
