#include <vespid/graph/events/detail/log.hpp>

#include <bit>
#include <utility>

#include <vespid/memory/detail/table_layout.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

void lay_out(table_layout& room, log_view& log, std::size_t capacity, bool has_weights) {
  log.blocks = room.take<time_bounds>(capacity / block_events);
  log.times = room.take<moment>(capacity);
  log.weights = has_weights ? room.take<double>(capacity) : nullptr;
  log.sources = room.take<vertex_id>(capacity);
  log.targets = room.take<vertex_id>(capacity);
  for (std::size_t c = 0; c < max_columns; ++c) {
    log.columns[c] = room.take<std::uint64_t>(divide_up(capacity * log.widths[c], 8U));
  }
  log.kinds = room.take<event_kind>(capacity);
}

/// The last block is not full, so it has no bounds and may hold any time.
VESPID_DEVICE time_bounds bounds_of(const log_view& log, std::size_t block) {
  return block < log.size / block_events ? log.blocks[block] : time_bounds{0, never};
}

struct time_survey {
  time_bounds bounds;
  bool is_sorted = true;

  VESPID_HOST_DEVICE time_survey operator+(const time_survey& other) const {
    return {bounds + other.bounds, is_sorted && other.is_sorted};
  }
};

}  // namespace

log_slot first_live_block(const log_view& log, moment cutoff) {
  const log_slot full = log.size / block_events;
  const auto own_if_live = [=] VESPID_DEVICE(std::size_t block) {
    return log.blocks[block].latest >= cutoff ? static_cast<log_slot>(block) : full;
  };
  return block_events * detail::reduce(full, full, own_if_live, minimum{});
}

event_log moved(const event_log& log, log_slot front, std::size_t capacity, bool has_weights) {
  const log_view from = log.view;
  log_view to = from;
  table_layout measure;
  lay_out(measure, to, capacity, has_weights);
  auto memory = make_array<std::byte>(measure.bytes());
  table_layout room(memory.data());
  lay_out(room, to, capacity, has_weights);
  to.first += front;
  to.size -= front;

  for_each(to.size, [=] VESPID_DEVICE(std::size_t slot) {
    const auto old = static_cast<log_slot>(front + slot);
    to.sources[slot] = from.sources[old];
    to.targets[slot] = from.targets[old];
    to.times[slot] = from.times[old];
    to.kinds[slot] = from.kinds[old];
    if (to.weights != nullptr) to.weights[slot] = from.weight(old);
    for (std::size_t c = 0; c < max_columns; ++c) {
      const std::uint32_t width = to.widths[c];
      if (width > 0) write_bits(to.columns[c], width, slot, read_bits(from.columns[c], width, old));
    }
    if (slot < to.size / block_events) to.blocks[slot] = from.blocks[front / block_events + slot];
  });
  return {std::make_shared<const device_array<std::byte>>(std::move(memory)),
          static_cast<log_slot>(capacity), to};
}

void bound_blocks(const log_view& log, log_slot from) {
  const log_slot first = from / block_events;
  for_each_group(log.size / block_events - first, [=] VESPID_DEVICE(group lanes, std::size_t i) {
    const std::size_t begin = (first + i) * block_events;
    time_bounds own;
    for (std::size_t slot = begin + lanes.rank(); slot < begin + block_events;
         slot += group::size) {
      if (log.kinds[slot] != event_kind::dropped) {
        own = own + time_bounds{log.times[slot], log.times[slot]};
      }
    }
    own = reduce_lanes(lanes, own);
    if (lanes.rank() == 0) log.blocks[first + i] = own;
  });
}

device_array<log_slot> slots_within(const log_view& log, moment_range range) {
  if (range.from >= range.to) return {};
  const auto blocks = select<log_slot>(
      divide_up(log.size, block_events),
      [=] VESPID_DEVICE(std::size_t block) {
        const time_bounds bounds = bounds_of(log, block);
        return bounds.earliest < range.to && bounds.latest >= range.from;
      },
      [] VESPID_DEVICE(std::size_t block) { return static_cast<log_slot>(block); });
  const auto slot_at = [block = blocks.data()] VESPID_DEVICE(std::size_t i) {
    return static_cast<log_slot>(block[i / block_events] * block_events + i % block_events);
  };
  return select<log_slot>(
      blocks.size() * block_events,
      [=] VESPID_DEVICE(std::size_t i) {
        return slot_at(i) < log.size && log.is_within(slot_at(i), range);
      },
      slot_at);
}

moment earliest_from(const log_view& log, moment cutoff) {
  const auto of_block = [=] VESPID_DEVICE(std::size_t block) {
    const time_bounds bounds = bounds_of(log, block);
    if (bounds.earliest >= cutoff) return bounds.earliest;
    moment earliest = never;
    if (bounds.latest < cutoff) return earliest;
    const auto begin = static_cast<log_slot>(block * block_events);
    for (log_slot slot = begin; slot < minimum{}(begin + block_events, log.size); ++slot) {
      if (log.is_within(slot, {cutoff, earliest})) earliest = log.times[slot];
    }
    return earliest;
  };
  return detail::reduce(divide_up(log.size, block_events), never, of_block, minimum{});
}

void sort_by_time(const log_view& log, device_array<log_slot>& slots) {
  const std::size_t count = slots.size();
  const log_slot* const slot = slots.data();
  const time_survey found = detail::reduce(count, time_survey{}, [=] VESPID_DEVICE(std::size_t i) {
    const moment when = log.times[slot[i]];
    return time_survey{{when, when}, i == 0 || log.times[slot[i - 1]] <= when};
  });
  if (found.is_sorted) return;

  const time_bounds bounds = found.bounds;
  auto times = tabulate<moment>(
      count, [=] VESPID_DEVICE(std::size_t i) { return log.times[slot[i]] - bounds.earliest; });
  sort_arrays(times, slots, std::bit_width(bounds.latest - bounds.earliest));
}

void sort_by_time_and_number(const log_view& log, device_array<log_slot>& slots) {
  auto numbers = tabulate<std::uint64_t>(
      slots.size(), [slot = slots.data()] VESPID_DEVICE(std::size_t i) { return slot[i]; });
  sort_arrays(numbers, slots, bit_width(log.size));
  sort_by_time(log, slots);
}

device_array<log_slot> joined(std::span<const log_slot> first, std::span<const log_slot> second) {
  return tabulate<log_slot>(
      first.size() + second.size(), [split = first.size(), a = first.data(), b = second.data()]
      VESPID_DEVICE(std::size_t i) { return i < split ? a[i] : b[i - split]; });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
