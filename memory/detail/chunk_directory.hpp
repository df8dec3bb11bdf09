// Tells threads which chunk stands at each place of an endless sequence.
//
// One thread publishes a place's chunk, and a known number of users find it and finish with it.
// The entry then serves the ring's next lap, by the Broker queue's rule of tickets.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/memory/detail/size_class.hpp>
#include <vespid/memory/detail/table_layout.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/queue/detail/ticket_ring.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class chunk_directory {
 public:
  chunk_directory(table_layout& tables, std::size_t least_length)
      : shape_(least_length), entries_(tables.take<entry>(shape_.length())) {}

  // can_publish and peek do not order memory. A thread that goes on to use the chunk's contents
  // must call publish or find.

  /// Whether the previous lap has left the place's entry.
  [[nodiscard]] VESPID_DEVICE bool can_publish(std::uint64_t place) const {
    return atomic_load(at(place).ticket_and_chunk) >> 32 == shape_.writable(place);
  }

  [[nodiscard]] VESPID_DEVICE bool peek(std::uint64_t place, chunk_id& chunk) const {
    const std::uint64_t ticket_and_chunk = atomic_load(at(place).ticket_and_chunk);
    chunk = static_cast<chunk_id>(ticket_and_chunk);
    return ticket_and_chunk >> 32 == shape_.readable(place);
  }

  VESPID_DEVICE void publish(std::uint64_t place, chunk_id chunk) const {
    wait_for_turn(place, shape_.writable(place));
    atomic_store<release>(at(place).ticket_and_chunk,
                          std::uint64_t{shape_.readable(place)} << 32 | chunk);
  }

  [[nodiscard]] VESPID_DEVICE chunk_id find(std::uint64_t place) const {
    return wait_for_turn(place, shape_.readable(place));
  }

  /// As find, without waiting, for a place that was published before the last barrier.
  [[nodiscard]] VESPID_DEVICE chunk_id find_no_wait(std::uint64_t place) const {
    return static_cast<chunk_id>(at(place).ticket_and_chunk);
  }

  /// Records that `count` of the place's `users` have finished, and returns whether they are the
  /// last. The order may be relaxed if no thread will overwrite the chunk before the next barrier.
  template <memory_order Order>
  VESPID_DEVICE bool finish(std::uint64_t place, std::uint32_t users,
                            std::uint32_t count = 1) const {
    entry& own = at(place);
    if (add_together<Order>(own.finished, count) + count < users) return false;
    atomic_store(own.finished, 0);
    atomic_store<release>(own.ticket_and_chunk, std::uint64_t{shape_.next_lap(place)} << 32);
    return true;
  }

 private:
  struct entry {
    /// The ticket in the high half and the chunk in the low, so that one load reads both.
    std::uint64_t ticket_and_chunk;
    std::uint32_t finished;
  };

  [[nodiscard]] VESPID_DEVICE entry& at(std::uint64_t place) const {
    return entries_[shape_.cell(place)];
  }

  VESPID_DEVICE chunk_id wait_for_turn(std::uint64_t place, std::uint32_t ticket) const {
    return static_cast<chunk_id>(wait_for_value(
        at(place).ticket_and_chunk,
        [ticket](std::uint64_t ticket_and_chunk) { return ticket_and_chunk >> 32 == ticket; }));
  }

  ring_shape shape_;
  entry* entries_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
