// The virtualized list queue: its segments are chunks of the heap, linked both ways, so it needs
// no directory. entry.hpp has the contract.
//
// Segments join and leave in order. A thread that puts walks back from the newest, over segments
// that cannot leave before its own. A thread that takes walks forward from the oldest, over
// segments that can leave: so the links live in a side table, and the thread checks after each step
// that the link it followed was still in use.
#pragma once

#include <cstdint>

#include <vespid/memory/detail/chunk_pool.hpp>
#include <vespid/memory/detail/queues/entry.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class list_queue {
  struct link {
    chunk_id previous;
    chunk_id next;
    std::uint32_t taken;
  };

 public:
  struct shared {
    shared(table_layout& tables, std::uint32_t chunks) : links(tables.take<link>(chunks)) {}
    link* links;
  };
  static constexpr bool is_virtual = true;

  list_queue(table_layout& tables, shared common, std::uint64_t /*most_items*/)
      : links_(common.links),
        oldest_(tables.take<std::uint64_t>()),
        newest_(tables.take<std::uint64_t>()) {}

  VESPID_DEVICE void put(const chunk_pool& pool, std::uint64_t position, std::uint32_t item) const {
    const std::uint32_t number = segment_of(position);
    if (position % chunk_words == 0) append(pool, number, position == 0);
    cursor at = wait_for(number);
    for (; at.number != number; --at.number) at.chunk = atomic_load(links_[at.chunk].previous);
    write_entry(pool.words_of(at.chunk)[position % chunk_words], item);
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t take(const chunk_pool& pool,
                                                 std::uint64_t position) const {
    const std::uint32_t number = segment_of(position);
    wait_for(number);
    cursor at = read(*oldest_);
    while (at.number != number) {
      const cursor next = {at.number + 1, atomic_load<acquire>(links_[at.chunk].next)};
      const cursor oldest = read(*oldest_);
      at = precedes(at.number, oldest.number) ? oldest : next;
    }
    const std::uint32_t item = read_entry(pool.words_of(at.chunk)[position % chunk_words]);
    if (add_together<acquire_release>(links_[at.chunk].taken, 1) + 1 == chunk_words) retire(pool);
    return item;
  }

 private:
  /// Segments count from 1, so that a cursor of zeros stands before the first. The count may wrap.
  struct cursor {
    std::uint32_t number;
    chunk_id chunk;

    [[nodiscard]] VESPID_DEVICE std::uint64_t packed() const {
      return std::uint64_t{number} << 32 | chunk;
    }
  };

  VESPID_DEVICE static std::uint32_t segment_of(std::uint64_t position) {
    return static_cast<std::uint32_t>(position / chunk_words + 1);
  }

  VESPID_DEVICE static bool precedes(std::uint32_t a, std::uint32_t b) {
    return static_cast<std::int32_t>(a - b) < 0;
  }

  VESPID_DEVICE static cursor unpacked(std::uint64_t packed) {
    return {static_cast<std::uint32_t>(packed >> 32), static_cast<chunk_id>(packed)};
  }

  VESPID_DEVICE static cursor read(const std::uint64_t& place) {
    return unpacked(atomic_load<acquire>(place));
  }

  /// Waits for, and returns, a newest segment that is `number` or a later one.
  VESPID_DEVICE cursor wait_for(std::uint32_t number) const {
    return unpacked(wait_for_value(*newest_, [number](std::uint64_t newest) {
      return !precedes(unpacked(newest).number, number);
    }));
  }

  VESPID_DEVICE void append(const chunk_pool& pool, std::uint32_t number, bool is_first) const {
    const cursor own = {number, pool.take_segment()};
    atomic_store<release>(links_[own.chunk].taken, 0);
    const chunk_id previous = wait_for(number - 1).chunk;
    if (is_first) {
      atomic_store(*oldest_, own.packed());
    } else {
      atomic_store(links_[own.chunk].previous, previous);
      atomic_store<release>(links_[previous].next, own.chunk);
    }
    atomic_store<release>(*newest_, own.packed());
    retire(pool);
  }

  /// Returns the drained segments at the old end, except the newest, which the next must link to.
  VESPID_DEVICE void retire(const chunk_pool& pool) const {
    for (;;) {
      const cursor oldest = read(*oldest_);
      link& own = links_[oldest.chunk];
      // Adding zero orders this thread with the segment's takers: one of them sees the other.
      const bool drained = atomic_add<acquire_release>(own.taken, 0) == chunk_words;
      if (!drained || read(*newest_).number == oldest.number) return;
      const cursor next = {oldest.number + 1, atomic_load<acquire>(own.next)};
      if (atomic_compare_exchange<acquire_release>(*oldest_, oldest.packed(), next.packed()) ==
          oldest.packed()) {
        pool.give(oldest.chunk);
      }
    }
  }

  link* links_;
  std::uint64_t* oldest_;
  std::uint64_t* newest_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
