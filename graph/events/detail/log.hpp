// The log: every event in order of arrival, as columns on the device.
//
// An event is written once. So snapshots share the arrays and know only their own length, and a
// batch that fails leaves its events behind the end, where no reader looks. Expired events go when
// the log moves to new arrays. Each full block of events has the bounds of its times, by which a
// range of time is found without reading the other blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <vespid/graph/detail/batch_view.hpp>
#include <vespid/graph/events/detail/clock.hpp>
#include <vespid/graph/events/event_query.hpp>

namespace vespid::detail::events {

/// An event's place in the log: its number less the log's first.
using log_slot = std::uint32_t;
inline constexpr log_slot no_log_slot = ~log_slot{0};

/// A dropped event only holds its number's place: it was a dropped loop, or an end was erased.
enum class event_kind : std::uint8_t { erase, insert, dropped };

inline constexpr log_slot block_events = 1024;

/// The moments from `from` up to, but not including, `to`.
struct moment_range {
  moment from = first_moment;
  moment to = never;

  [[nodiscard]] VESPID_HOST_DEVICE bool contains(moment when) const {
    return from <= when && when < to;
  }
};

struct time_bounds {
  moment earliest = never;
  moment latest = 0;

  VESPID_HOST_DEVICE time_bounds operator+(const time_bounds& other) const {
    return {earliest < other.earliest ? earliest : other.earliest,
            latest > other.latest ? latest : other.latest};
  }
};

struct log_view {
  event_id first = 0;
  log_slot size = 0;
  vertex_id* sources = nullptr;
  vertex_id* targets = nullptr;
  moment* times = nullptr;
  event_kind* kinds = nullptr;
  double* weights = nullptr;  ///< Null until an event has a weight.
  time_bounds* blocks = nullptr;
  /// By the graph's columns. The time and the count are not among them, and have the width 0.
  void* columns[max_columns] = {};
  std::uint32_t widths[max_columns] = {};

  [[nodiscard]] VESPID_HOST_DEVICE event_id number(log_slot slot) const { return first + slot; }
  [[nodiscard]] VESPID_HOST_DEVICE double weight(log_slot slot) const {
    return weights == nullptr ? 1 : weights[slot];
  }
  [[nodiscard]] VESPID_HOST_DEVICE bool is_within(log_slot slot, moment_range range) const {
    return kinds[slot] != event_kind::dropped && range.contains(times[slot]);
  }
  /// The end of an event that is not `v`, or `v` for a loop.
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id other_end(log_slot slot, vertex_id v) const {
    return sources[slot] == v ? targets[slot] : sources[slot];
  }
};

/// A copy shares the arrays.
struct event_log {
  std::shared_ptr<const device_array<std::byte>> memory;
  log_slot capacity = 0;
  log_view view;

  [[nodiscard]] std::size_t held_bytes() const { return memory ? memory->size() : 0; }
  [[nodiscard]] std::size_t bytes_per_event() const {
    std::size_t bytes = 2 * sizeof(vertex_id) + sizeof(moment) + sizeof(event_kind);
    for (const std::uint32_t width : view.widths) bytes += width;
    return bytes + (view.weights == nullptr ? 0 : sizeof(double));
  }
};

inline namespace VESPID_BACKEND {

/// The first slot of the first block that may hold an event from `cutoff` on.
log_slot first_live_block(const log_view& log, moment cutoff);

/// A log in new arrays that has the events from slot `front` on, which starts a block.
event_log moved(const event_log& log, log_slot front, std::size_t capacity, bool has_weights);

/// Works out the bounds of the blocks that the events from slot `from` on complete.
void bound_blocks(const log_view& log, log_slot from);

/// The slots, ascending, of the events in a range of time.
device_array<log_slot> slots_within(const log_view& log, moment_range range);

/// The earliest time from `cutoff` on that an event has, or `never`.
moment earliest_from(const log_view& log, moment cutoff);

/// Puts slots in order of time. Slots of one time keep their order.
void sort_by_time(const log_view& log, device_array<log_slot>& slots);

/// Puts slots that are in any order into order of time, and then of number.
void sort_by_time_and_number(const log_view& log, device_array<log_slot>& slots);

device_array<log_slot> joined(std::span<const log_slot> first, std::span<const log_slot> second);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
