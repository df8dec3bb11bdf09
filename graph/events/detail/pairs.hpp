// Derives edges from events: sorts events by pair, and folds each pair's in order of time.
//
// New events that follow all that their pair has had are folded into the edge's present values.
// Otherwise, as when an event expires or comes late, the pair's live events are read again from the
// shorter of its ends' lists. Nothing is ever subtracted, so what has expired leaves no rounding.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <vespid/graph/events/detail/indexing.hpp>
#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail::events {

/// At most one update for each pair, with all of the edge's values.
struct pair_updates {
  device_array<std::byte> memory;
  batch_view batch;
};

inline namespace VESPID_BACKEND {

/// What a batch does to `own`'s graph of pairs. `events` has the log and the cutoff as the batch
/// leaves them, and the indexes as they are. `is_late` says that a new event may be earlier than an
/// old one.
pair_updates plan_pairs(const store& own, const events_view& events, const pair_rule& rule,
                        touched_events touched, bool is_late);

/// The edges that these events alone come to. They are in order of time and number.
pair_updates pairs_of(const store& own, device_array<log_slot> slots);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
