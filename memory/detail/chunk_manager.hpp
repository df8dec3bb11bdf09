// Ouroboros' chunk manager: each slab has a map of its freed pages, and the slabs of one size class
// that have freed pages wait in a queue. page_manager.hpp has the contract.
//
// Invariant: a slab whose count is above zero is in the queue, or with one thread that will put it
// back. Only that thread lowers the count, so no free page is ever stranded. And a thread that
// has been admitted to a free page may wait at the head of the queue: a slab is sure to come.
#pragma once

#include <cstdint>

#include <vespid/memory/detail/chunk_pool.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

template <class Queue>
class chunk_manager {
  struct slab_header {
    std::uint32_t count;
    std::uint32_t map[chunk_units / 32];
  };

 public:
  using queue = Queue;
  struct shared {
    shared(table_layout& tables, std::uint32_t chunks)
        : of_queue(tables, chunks), headers(tables.take<slab_header>(chunks)) {}
    typename Queue::shared of_queue;
    slab_header* headers;
  };
  static constexpr bool returns_slabs = true;

  chunk_manager(table_layout& tables, shared common, size_class kind, std::uint32_t chunks)
      : headers_(common.headers),
        free_pages_(tables.take<std::int64_t>()),
        empty_slabs_(tables.take<std::int64_t>()),
        head_(tables.take<std::uint64_t>()),
        tail_(tables.take<std::uint64_t>()),
        slabs_(tables, common.of_queue, chunks / kind.chunks()),
        kind_(kind) {}

  VESPID_HOST_DEVICE static std::int64_t slab_cost(size_class kind) {
    return std::int64_t{kind.chunks()} * chunk_words + (Queue::is_virtual ? 1 : 0);
  }

  template <class Group>
  [[nodiscard]] VESPID_DEVICE block_id take(Group lanes, bool wanted,
                                            const chunk_pool& pool) const {
    const lane_subset askers(lanes, wanted, kind_.index());
    const auto admitted = askers.once([&] { return admit<-1>(*free_pages_, 0, askers.size()); });
    block_id page = no_block;
    for (bool owed = wanted && askers.rank() < admitted; any(lanes, owed);) {
      const lane_subset waiting(lanes, owed, kind_.index());
      const share got = waiting.once([&] { return share_of_next_slab(pool, waiting.size()); });
      lanes.sync();
      if (owed && waiting.rank() < got.pages) {
        page = claim(got.slab, got.pages_left + waiting.rank());
        owed = false;
      }
    }
    return page;
  }

  template <class Group>
  VESPID_DEVICE void put(Group lanes, bool wanted, const chunk_pool& pool, block_id page) const {
    const lane_subset givers(lanes, wanted, kind_.index());
    if (!wanted) return;
    if (givers.rank() == 0) atomic_add(*free_pages_, givers.size());
    const chunk_id slab = page / chunk_units;
    const std::uint32_t index = page % chunk_units / kind_.units();
    atomic_or<release>(headers_[slab].map[index / 32], 1U << index % 32);
    const std::uint32_t before = add_together<acquire_release>(headers_[slab].count, 1);
    if (before + 1 == kind_.pages()) add_together(*empty_slabs_, 1);
    if (before == 0) enqueue(pool, slab);
  }

  [[nodiscard]] VESPID_DEVICE std::uint64_t free_page_count() const { return *free_pages_; }

  /// Gives an empty slab to the pool. Returns false only when no slab is empty, so a slab that
  /// another thread is returning is waited for.
  [[nodiscard]] VESPID_DEVICE bool return_empty_slab(const chunk_pool& pool) const {
    const std::uint32_t pages = kind_.pages();
    for (; atomic_load<acquire>(*empty_slabs_) > 0; pause()) {
      if (atomic_load(*free_pages_) < pages) continue;
      const std::uint32_t admitted = admit<-1>(*free_pages_, 0, pages);
      if (admitted == pages && return_next_slab_if_empty(pool)) return true;
      atomic_add(*free_pages_, admitted);
    }
    return false;
  }

 private:
  struct share {
    chunk_id slab;
    std::uint32_t pages;
    std::uint32_t pages_left;
  };

  VESPID_DEVICE void enqueue(const chunk_pool& pool, chunk_id slab) const {
    slabs_.put(pool, add_together(*tail_, 1), slab);
  }

  [[nodiscard]] VESPID_DEVICE chunk_id dequeue(const chunk_pool& pool) const {
    return slabs_.take(pool, add_together(*head_, 1));
  }

  [[nodiscard]] VESPID_DEVICE bool return_next_slab_if_empty(const chunk_pool& pool) const {
    const chunk_id slab = dequeue(pool);
    if (atomic_load<acquire>(headers_[slab].count) != kind_.pages()) {
      enqueue(pool, slab);
      return false;
    }
    headers_[slab] = {};
    pool.give_slab(slab, kind_, slab_cost(kind_));
    atomic_subtract<release>(*empty_slabs_, 1);
    return true;
  }

  /// Reserves up to `wanted` pages of one slab.
  [[nodiscard]] VESPID_DEVICE share share_of_next_slab(const chunk_pool& pool,
                                                       std::uint32_t wanted) const {
    const chunk_id slab = dequeue(pool);
    std::uint32_t& count = headers_[slab].count;
    const std::uint32_t pages = minimum{}(wanted, atomic_load(count));
    const std::uint32_t before = atomic_subtract<acquire_release>(count, pages);
    if (before == kind_.pages()) atomic_subtract(*empty_slabs_, 1);
    if (before > pages) enqueue(pool, slab);
    return {slab, pages, before - pages};
  }

  /// Clears a bit of the slab's map, looking from page `start` on. The caller has reserved a page
  /// of the slab.
  [[nodiscard]] VESPID_DEVICE block_id claim(chunk_id slab, std::uint32_t start) const {
    const std::uint32_t words = divide_up(kind_.pages(), 32U);
    std::uint32_t word = start / 32;
    for (std::uint32_t candidates = 1U << start % 32;;) {
      std::uint32_t& bits = headers_[slab].map[word];
      if (candidates == 0) {
        word = (word + 1) % words;
        candidates = atomic_load(headers_[slab].map[word]);
        continue;
      }
      // Lanes that start from different pages prefer different bits.
      const std::uint32_t preferred = candidates & (~0U << start % 32);
      const unsigned bit = lowest_bit(preferred != 0 ? preferred : candidates);
      candidates = atomic_and<acquire>(bits, ~(1U << bit));
      if ((candidates >> bit & 1U) != 0) {
        return slab * chunk_units + (word * 32 + bit) * kind_.units();
      }
    }
  }

  slab_header* headers_;
  std::int64_t* free_pages_;   ///< The free pages, less those that threads have been admitted to.
  std::int64_t* empty_slabs_;  ///< Slabs whose every page has been freed.
  std::uint64_t* head_;
  std::uint64_t* tail_;
  Queue slabs_;
  size_class kind_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
