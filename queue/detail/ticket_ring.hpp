// The Broker queue's storage: a ring in which a ticket on each cell says whose turn it is.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/atomic.hpp>
#include <vespid/parallel/detail/group.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Maps ever-growing positions to the cells of a ring. The ticket 2 * lap lets that lap's writer
/// in, and the next number its reader. The length is a power of two, so positions may wrap.
class ring_shape {
 public:
  ring_shape() = default;
  explicit ring_shape(std::size_t least_length)
      : bits_(std::countr_zero(std::bit_ceil(least_length))) {}

  [[nodiscard]] VESPID_HOST_DEVICE std::size_t length() const { return std::size_t{1} << bits_; }
  [[nodiscard]] VESPID_HOST_DEVICE std::size_t cell(std::uint64_t position) const {
    return position & (length() - 1);
  }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t writable(std::uint64_t position) const {
    return static_cast<std::uint32_t>(position >> bits_) * 2;
  }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t readable(std::uint64_t position) const {
    return writable(position) + 1;
  }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t next_lap(std::uint64_t position) const {
    return writable(position + length());
  }

 private:
  unsigned bits_ = 0;
};

/// Acquires the first value of `place` that `is_due` accepts. On a GPU every acquiring load empties
/// the multiprocessor's cache, so the waiting itself is done with relaxed loads.
template <class T, class IsDue>
VESPID_DEVICE T wait_for_value(const T& place, IsDue is_due) {
  for (;;) {
    if (const T value = atomic_load<acquire>(place); is_due(value)) return value;
    while (!is_due(atomic_load(place))) pause();
  }
}

VESPID_DEVICE inline void wait_for_ticket(const std::uint32_t& ticket, std::uint32_t turn) {
  wait_for_value(ticket, [turn](std::uint32_t value) { return value == turn; });
}

template <class T>
struct ticket_ring {
  /// Cells must start as all zeros.
  struct cell {
    std::uint32_t ticket;
    T item;
  };

  cell* cells = nullptr;
  ring_shape shape;

  VESPID_DEVICE void put(std::uint64_t position, const T& item) const {
    cell& place = cells[shape.cell(position)];
    wait_for_ticket(place.ticket, shape.writable(position));
    place.item = item;
    atomic_store<release>(place.ticket, shape.readable(position));
  }

  [[nodiscard]] VESPID_DEVICE T take(std::uint64_t position) const {
    cell& place = cells[shape.cell(position)];
    wait_for_ticket(place.ticket, shape.readable(position));
    const T item = place.item;
    atomic_store<release>(place.ticket, shape.next_lap(position));
    return item;
  }
};

/// A ring of 32-bit items, each in one word with its ticket. It needs no fence, and so passes on
/// nothing but the items themselves.
struct packed_ring {
  /// The ticket in the high half and the item in the low. Cells must start as zeros.
  using cell = std::uint64_t;

  cell* cells = nullptr;
  ring_shape shape;

  VESPID_DEVICE void put(std::uint64_t position, std::uint32_t item) const {
    cell& place = cells[shape.cell(position)];
    while (atomic_load(place) >> 32 != shape.writable(position)) pause();
    atomic_store(place, cell{shape.readable(position)} << 32 | item);
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t take(std::uint64_t position) const {
    cell& place = cells[shape.cell(position)];
    cell seen = 0;
    while ((seen = atomic_load(place)) >> 32 != shape.readable(position)) pause();
    atomic_store(place, cell{shape.next_lap(position)} << 32);
    return static_cast<std::uint32_t>(seen);
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
