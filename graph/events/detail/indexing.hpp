// Works out what a batch does to an index, as updates for the index's row store.
//
// Events in order of time only lengthen a list. A late event rewrites the list from its own place
// on. Expired events stay at the front until they are half of the list, so that a hub is rewritten
// only after as many events have come and gone as it holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/graph/events/detail/view.hpp>

namespace vespid::detail::events {

/// The events that a batch deals with: first those that expire, and then the new live ones in order
/// of time and number.
struct touched_events {
  const log_slot* slots = nullptr;
  std::size_t expired = 0;
  std::size_t count = 0;
};

struct index_updates {
  device_array<vertex_id> rows;
  device_array<std::uint32_t> places;
  device_array<update_kind> kinds;
  device_array<std::uint32_t> entries;

  [[nodiscard]] batch_view batch() const {
    return {.count = rows.size(),
            .sources = rows.data(),
            .targets = places.data(),
            .kinds = kinds.data(),
            .columns = {entries.data()},
            .shifts_no_arc = true};
  }
};

inline namespace VESPID_BACKEND {

/// `events` has the log and the cutoff as the batch leaves them, and the indexes as they are.
index_updates plan_index(const events_view& events, index_name index, touched_events touched,
                         vertex_id id_bound);

/// Throws invalid_input if a store cannot take so many updates at once.
void require_one_batch(std::uint64_t updates);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
