// What Ouroboros' three queues have in common.
//
// Each queue stores 32-bit items at positions that a broker hands out; every position is put once
// and taken once, by any thread, in either order of arrival.
//
//   struct shared(tables, chunks)          what the queues of all size classes share
//   Queue(tables, shared, most_items)
//   put(pool, position, item)
//   take(pool, position) -> item
//   is_virtual                             whether it keeps its entries in chunks of the heap
#pragma once

#include <cstdint>

#include <vespid/memory/detail/table_layout.hpp>
#include <vespid/parallel/detail/atomic.hpp>
#include <vespid/queue/detail/ticket_ring.hpp>

namespace vespid::detail {

struct nothing_shared {
  nothing_shared(table_layout& /*tables*/, std::uint32_t /*chunks*/) {}
};

inline namespace VESPID_BACKEND {

// An entry holds one more than its item, so that zero can mean that no item has come yet.

VESPID_DEVICE inline void write_entry(std::uint32_t& entry, std::uint32_t item) {
  atomic_store<release>(entry, item + 1);
}

VESPID_DEVICE inline std::uint32_t read_entry(const std::uint32_t& entry) {
  return wait_for_value(entry, [](std::uint32_t value) { return value != 0; }) - 1;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
