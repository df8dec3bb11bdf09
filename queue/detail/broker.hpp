// The broker of Kerbl, Mueller, Kenzel, Schmalstieg and Steinberger (ICS 2018): it admits
// operations on a queue with additions alone, and then hands out their positions.
//
// Invariant: a position is drawn only after admission, so the partner that its holder waits for
// has been admitted too, and no position is ever taken back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/atomic.hpp>

namespace vespid::detail {

/// Counters that many threads change lie this far apart, so that they do not slow each other. An
/// H100 serves the atomic operations on two neighbouring 128-byte lines from one unit.
inline constexpr std::size_t cache_line = 256;

/// `count` consecutive positions of a queue.
struct reservation {
  std::uint64_t first = 0;
  std::uint32_t count = 0;
};

inline namespace VESPID_BACKEND {

/// Moves `count` by up to `wanted` steps in `Direction` (1 or -1) without passing `limit`, and
/// returns how many. The count may overshoot for a moment, and other threads may act on that; so
/// after stepping back the caller must ask again until it has all it wants or sees no room. Callers
/// that keep being refused must read the count before adding (`looks_first`), or together they
/// would overshoot for ever.
template <int Direction>
VESPID_DEVICE std::uint32_t admit(std::int64_t& count, std::int64_t limit, std::uint32_t wanted,
                                  bool looks_first = true) {
  const auto room_at = [limit](std::int64_t value) { return Direction * (limit - value); };
  std::int64_t missing = wanted;
  std::int64_t room = looks_first ? room_at(atomic_load(count)) : 1;
  while (missing > 0 && room > 0) {
    const std::int64_t asked = missing;
    missing -= std::clamp<std::int64_t>(room_at(atomic_add(count, Direction * asked)), 0, asked);
    if (missing > 0) room = room_at(atomic_subtract(count, Direction * missing)) + missing;
  }
  return wanted - static_cast<std::uint32_t>(missing);
}

/// A broker of all zeros is an empty queue's.
struct broker {
  alignas(cache_line) std::int64_t count;  ///< Admitted enqueues less admitted dequeues.
  alignas(cache_line) std::uint64_t head;
  // Looking at `count` costs as much as adding to it, so callers look only after a refusal.
  alignas(cache_line) std::uint32_t put_was_refused;
  alignas(cache_line) std::uint32_t get_was_refused;
  alignas(cache_line) std::uint64_t tail;

  VESPID_DEVICE reservation reserve_puts(std::uint32_t wanted, std::int64_t capacity) {
    return reserve<1>(capacity, wanted, put_was_refused, tail);
  }

  /// Reserves positions without admission, in a queue that is known to have room.
  VESPID_DEVICE std::uint64_t reserve_sure_puts(std::uint32_t wanted) {
    atomic_add(count, wanted);
    return atomic_add(tail, wanted);
  }

  VESPID_DEVICE reservation reserve_gets(std::uint32_t wanted) {
    return reserve<-1>(0, wanted, get_was_refused, head);
  }

  // `head` and `tail` only grow. So if the difference passes the test when they are read in this
  // order, it did at some moment between the two reads.

  [[nodiscard]] VESPID_DEVICE bool was_empty() const {
    const std::uint64_t taken = atomic_load<acquire>(head);
    return static_cast<std::int64_t>(atomic_load<acquire>(tail) - taken) <= 0;
  }

  [[nodiscard]] VESPID_DEVICE bool was_full(std::int64_t capacity) const {
    const std::uint64_t put = atomic_load<acquire>(tail);
    return static_cast<std::int64_t>(put - atomic_load<acquire>(head)) >= capacity;
  }

 private:
  template <int Direction>
  VESPID_DEVICE reservation reserve(std::int64_t limit, std::uint32_t wanted,
                                    std::uint32_t& was_refused, std::uint64_t& end) {
    const bool is_wary = atomic_load(was_refused) != 0;
    const std::uint32_t admitted = admit<Direction>(count, limit, wanted, is_wary);
    if (is_wary != (admitted < wanted)) atomic_store(was_refused, is_wary ? 0 : 1);
    return {admitted > 0 ? atomic_add(end, admitted) : 0, admitted};
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
