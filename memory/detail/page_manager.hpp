// Ouroboros' page manager: the freed pages of one size class wait in a queue.
//
// A manager, whether this one or the chunk manager, has:
//
//   struct shared(tables, chunks)             what all size classes share
//   Manager(tables, shared, kind, chunks)
//   slab_cost(kind)                           the words that a slab and its queue entries may need
//   take(lanes, wanted, pool) -> page         no_block if none is free; by a whole group
//   put(lanes, wanted, pool, page)            by a whole group
//   free_page_count()                         how many pages it holds
//   returns_slabs, return_empty_slab(pool)    whether it gives slabs back while the heap is in use
//
// Lanes of one group may call the managers of different classes.
#pragma once

#include <cstdint>

#include <vespid/memory/detail/chunk_pool.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class Queue>
class page_manager {
 public:
  using queue = Queue;
  using shared = typename Queue::shared;
  static constexpr bool returns_slabs = false;

  page_manager(table_layout& tables, shared common, size_class kind, std::uint32_t chunks)
      : broker_(tables.take<broker>()),
        pages_(tables, common, std::uint64_t{chunks} / kind.chunks() * kind.pages()),
        kind_(kind) {}

  VESPID_HOST_DEVICE static std::int64_t slab_cost(size_class kind) {
    return std::int64_t{kind.chunks()} * chunk_words + (Queue::is_virtual ? kind.pages() : 0);
  }

  template <class Group>
  [[nodiscard]] VESPID_DEVICE block_id take(Group lanes, bool wanted,
                                            const chunk_pool& pool) const {
    const lane_subset askers(lanes, wanted, kind_.index());
    const reservation got = askers.once([&] { return broker_->reserve_gets(askers.size()); });
    return wanted && askers.rank() < got.count ? pages_.take(pool, got.first + askers.rank())
                                               : no_block;
  }

  template <class Group>
  VESPID_DEVICE void put(Group lanes, bool wanted, const chunk_pool& pool, block_id page) const {
    const lane_subset givers(lanes, wanted, kind_.index());
    const auto first = givers.once([&] { return broker_->reserve_sure_puts(givers.size()); });
    if (wanted) pages_.put(pool, first + givers.rank(), page);
  }

  [[nodiscard]] VESPID_DEVICE std::uint64_t free_page_count() const { return broker_->count; }

  // Bulk allocation works on the broker and the queue directly.
  [[nodiscard]] VESPID_DEVICE broker& positions() const { return *broker_; }
  [[nodiscard]] VESPID_DEVICE const Queue& pages() const { return pages_; }

 private:
  broker* broker_;
  Queue pages_;
  size_class kind_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
