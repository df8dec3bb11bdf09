// The virtualized array queue: its entries lie in segments, which are chunks of the heap itself,
// found through a directory. entry.hpp has the contract.
//
// The thread that puts a segment's first entry creates the segment, and the thread that takes its
// last entry returns it to the pool.
#pragma once

#include <cstdint>

#include <vespid/memory/detail/chunk_directory.hpp>
#include <vespid/memory/detail/chunk_pool.hpp>
#include <vespid/memory/detail/queues/entry.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class array_queue {
 public:
  using shared = nothing_shared;
  static constexpr bool is_virtual = true;

  array_queue(table_layout& tables, shared /*unused*/, std::uint64_t most_items)
      : segments_(tables, most_items / chunk_words + 2) {}

  VESPID_DEVICE void put(const chunk_pool& pool, std::uint64_t position, std::uint32_t item) const {
    if (position % chunk_words == 0) segments_.publish(position / chunk_words, pool.take_segment());
    const chunk_id chunk = segments_.find(position / chunk_words);
    write_entry(pool.words_of(chunk)[position % chunk_words], item);
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t take(const chunk_pool& pool,
                                                 std::uint64_t position) const {
    const std::uint64_t segment = position / chunk_words;
    const chunk_id chunk = segments_.find(segment);
    const std::uint32_t item = read_entry(pool.words_of(chunk)[position % chunk_words]);
    if (segments_.finish<acquire_release>(segment, chunk_words)) pool.give(chunk);
    return item;
  }

  // The calls below are for bulk allocation, which separates them with barriers where put and take
  // would wait.

  /// Every lane of a group calls this.
  VESPID_DEVICE void create_segment(group lanes, const chunk_pool& pool,
                                    std::uint64_t segment) const {
    const chunk_id chunk = once(lanes, [&] { return pool.take_reserved(); });
    if (lanes.rank() == 0) segments_.publish(segment, chunk);
    pool.clear(chunk, lanes.rank(), group::size);
  }

  VESPID_DEVICE void put_no_wait(const chunk_pool& pool, std::uint64_t position,
                                 std::uint32_t item) const {
    entry_no_wait(pool, position) = item + 1;
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t read_no_wait(const chunk_pool& pool,
                                                         std::uint64_t position) const {
    return entry_no_wait(pool, position) - 1;
  }

  /// Says that the positions from `first` to `end` have been read. Every lane of a group calls
  /// this.
  VESPID_DEVICE void finish_reading(group lanes, const chunk_pool& pool, std::uint64_t first,
                                    std::uint64_t end) const {
    for (std::uint64_t segment = first / chunk_words + lanes.rank();
         first < end && segment * chunk_words < end; segment += group::size) {
      const auto count = static_cast<std::uint32_t>(minimum{}(end, (segment + 1) * chunk_words) -
                                                    maximum{}(first, segment * chunk_words));
      const chunk_id chunk = segments_.find_no_wait(segment);
      if (segments_.finish<relaxed>(segment, chunk_words, count)) pool.give(chunk);
    }
  }

 private:
  [[nodiscard]] VESPID_DEVICE std::uint32_t& entry_no_wait(const chunk_pool& pool,
                                                           std::uint64_t position) const {
    return pool.words_of(segments_.find_no_wait(position / chunk_words))[position % chunk_words];
  }

  chunk_directory segments_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
