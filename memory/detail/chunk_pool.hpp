// The chunks that no size class holds: the gaps that the last sweep found, each with a cursor, and
// a Broker queue of single chunks.
//
// Freeing a page may need a chunk for its queue, and must not fail. So a new slab also reserves
// room for the queue entries that its pages can ever need, and a queue then takes chunks without
// asking.
#pragma once

#include <cstdint>

#include <vespid/memory/detail/size_class.hpp>
#include <vespid/memory/detail/table_layout.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/queue/broker_queue_ref.hpp>

namespace vespid::detail {

struct chunk_gap {
  std::uint64_t next;  ///< The gap's next free chunk. The cursor may pass `end`.
  chunk_id begin;
  chunk_id end;

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t length() const { return end - begin; }
};

struct pool_state {
  /// The words that are neither in a slab nor reserved for a queue.
  alignas(cache_line) std::int64_t spare_words;
  alignas(cache_line) std::uint32_t detours;
  alignas(cache_line) std::uint32_t gap_count;
};

inline namespace VESPID_BACKEND {

class chunk_pool {
 public:
  chunk_pool() = default;
  chunk_pool(table_layout& tables, std::uint32_t* memory, std::uint32_t chunks)
      : memory_(memory),
        state_(tables.take<pool_state>()),
        tags_(tables.take<std::uint8_t>(chunks)),
        gaps_(tables.take<chunk_gap>(chunks / 2 + 1)),
        gaps_passed_(tables.take<std::uint32_t>(size_class::count_within(chunks))) {
    const ring_shape shape(chunks);
    auto* const cells = tables.take<ticket_ring<chunk_id>::cell>(shape.length());
    singles_ = {tables.take<broker>(), {cells, shape}};
  }

  [[nodiscard]] VESPID_HOST_DEVICE pool_state* state() const { return state_; }
  /// The gaps, longest first.
  [[nodiscard]] VESPID_HOST_DEVICE chunk_gap* gaps() const { return gaps_; }
  /// For each chunk, one more than the class of the slab that starts there; else 0.
  [[nodiscard]] VESPID_HOST_DEVICE std::uint8_t* tags() const { return tags_; }

  [[nodiscard]] VESPID_DEVICE size_class class_of(block_id block) const {
    return size_class(tags_[block / chunk_units] - 1U);
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t* words_of(chunk_id chunk) const {
    return memory_ + std::size_t{chunk} * chunk_words;
  }

  [[nodiscard]] VESPID_DEVICE bool has_room(std::int64_t words) const {
    return atomic_load(state_->spare_words) >= words;
  }

  /// The first chunk of a new slab that costs `words`, or no_chunk.
  [[nodiscard]] VESPID_DEVICE chunk_id take_slab(size_class kind, std::int64_t words) const {
    if (!has_room(words)) return no_chunk;
    chunk_id first = no_chunk;
    if (add_together(state_->spare_words, -words) >= words) {
      first = kind.chunks() == 1 ? take_reserved() : cut_from_gaps(kind);
    }
    if (first == no_chunk) {
      add_together(state_->spare_words, words);
    } else {
      tags_[first] = static_cast<std::uint8_t>(kind.index() + 1);
    }
    return first;
  }

  VESPID_DEVICE void give_slab(chunk_id first, size_class kind, std::int64_t words) const {
    tags_[first] = 0;
    for (std::uint32_t i = 0; i < kind.chunks(); ++i) give(first + i);
    atomic_add(state_->spare_words, words);
  }

  /// Takes a chunk for which room has been reserved. If none is in the pool, a running thread is
  /// about to return one.
  [[nodiscard]] VESPID_DEVICE chunk_id take_reserved() const {
    for (;; pause()) {
      chunk_id chunk = no_chunk;
      if (!singles_.dequeue(chunk)) chunk = cut_from_gaps(size_class(0));
      if (chunk != no_chunk) return chunk;
    }
  }

  /// Writes zeros to one of `parts` interleaved parts of a chunk.
  VESPID_DEVICE void clear(chunk_id chunk, std::uint32_t part, std::uint32_t parts) const {
    struct alignas(unit_bytes) unit {
      std::uint32_t words[unit_bytes / sizeof(std::uint32_t)];
    };
    auto* const units = reinterpret_cast<unit*>(words_of(chunk));
    for (std::uint32_t i = part; i < chunk_units; i += parts) units[i] = {};
  }

  /// Takes a reserved chunk, and clears it, for a segment of a queue.
  [[nodiscard]] VESPID_DEVICE chunk_id take_segment() const {
    const chunk_id chunk = take_reserved();
    clear(chunk, 0, 1);
    return chunk;
  }

  VESPID_DEVICE void give(chunk_id chunk) const {
    while (!singles_.enqueue(chunk)) pause();
  }

  /// The chunks in the pool. The count is exact only while no call is under way.
  [[nodiscard]] VESPID_DEVICE std::uint64_t free_chunks() const {
    std::uint64_t count = singles_.size();
    for (const chunk_gap* gap = gaps_; gap != gaps_ + state_->gap_count; ++gap) {
      count += gap->end - minimum{}(gap->next, std::uint64_t{gap->end});
    }
    return count;
  }

 private:
  [[nodiscard]] VESPID_DEVICE chunk_id cut(chunk_gap& gap, std::uint32_t count) const {
    if (atomic_load(gap.next) + count > gap.end) return no_chunk;
    std::uint64_t first = add_together(gap.next, count);
    if (first + count <= gap.end) return static_cast<chunk_id>(first);
    // Other threads came first, and the cursor has now passed the chunks that they left.
    for (; first < gap.end; ++first) give(static_cast<chunk_id>(first));
    return no_chunk;
  }

  /// Tries the gaps in order. After each miss a thread also tries one later gap, a different one
  /// each time, so that many threads do not queue at every short gap.
  [[nodiscard]] VESPID_DEVICE chunk_id cut_from_gaps(size_class kind) const {
    const std::uint32_t count = kind.chunks();
    const std::uint32_t long_enough =
        count == 1 ? state_->gap_count : partition_point(0U, state_->gap_count, [&](auto i) {
          return gaps_[i].length() >= count;
        });
    std::uint32_t& passed = gaps_passed_[kind.index()];
    chunk_id first = no_chunk;
    bool detours = false;
    for (std::uint32_t i = atomic_load(passed); first == no_chunk && i < long_enough;
         detours = !detours) {
      const std::uint32_t skipped =
          detours ? add_together(state_->detours, 1) % (long_enough - i) : 0;
      first = cut(gaps_[i + skipped], count);
      if (first == no_chunk && !detours) i = maximum{}(i + 1, atomic_max(passed, i + 1));
    }
    return first;
  }

  std::uint32_t* memory_ = nullptr;
  pool_state* state_ = nullptr;
  std::uint8_t* tags_ = nullptr;
  chunk_gap* gaps_ = nullptr;
  /// For each class, how many gaps are known to be too short.
  std::uint32_t* gaps_passed_ = nullptr;
  work_distributor_ref<chunk_id> singles_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
