// Some of the log's events, sorted afresh for one call: by time, and into a list for each vertex or
// for each pair. Unlike the store's indexes these lists lie end to end, so they can have prefix
// sums and a tree over them, and they can hold events that have just expired.
#pragma once

#include <cstdint>

#include <vespid/graph/events/detail/view.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {

/// An event's place among those of the call, in order of time and then of number.
using event_rank = std::uint32_t;
inline constexpr event_rank no_rank = ~event_rank{0};

/// The ranks, or the places in a list, from `begin` up to, but not including, `end`.
struct interval {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] VESPID_HOST_DEVICE bool empty() const { return begin >= end; }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t size() const { return empty() ? 0 : end - begin; }
};

/// gallop from the other end, for an answer that is likely to be near `end`.
template <class Predicate>
VESPID_DEVICE std::uint32_t gallop_back(std::uint32_t begin, std::uint32_t end, Predicate holds) {
  return end - gallop(0U, end - begin, [&](std::uint32_t back) { return !holds(end - 1 - back); });
}

/// One memory sector of a GPU.
struct alignas(16) ranked_event {
  moment time;
  double weight;
  vertex_id source;
  vertex_id target;
  log_slot slot;

  [[nodiscard]] VESPID_DEVICE vertex_id other_end(vertex_id v) const {
    return source == v ? target : source;
  }
};

struct ranked_events {
  const ranked_event* events = nullptr;
  event_rank size = 0;

  VESPID_DEVICE const ranked_event& operator[](event_rank rank) const { return events[rank]; }

  /// The first rank, up to `end`, whose time is not before `when`.
  [[nodiscard]] VESPID_DEVICE event_rank first_from(moment when, event_rank end) const {
    return gallop_back(0, end, [&](event_rank r) { return events[r].time < when; });
  }
  /// The ranks below this are strictly earlier than `rank`.
  [[nodiscard]] VESPID_DEVICE event_rank first_tie(event_rank rank) const {
    return first_from(events[rank].time, rank);
  }
  /// The ranks from this on are strictly later than `rank`.
  [[nodiscard]] VESPID_DEVICE event_rank after_ties(event_rank rank) const {
    const moment when = events[rank].time;
    return gallop(rank + 1, size, [&](event_rank r) { return events[r].time == when; });
  }
};

/// `slots` are ascending.
device_array<ranked_event> rank_events(const log_view& log, device_array<log_slot> slots);

/// The key of a vertex's list. That of a pair's is key_of(source, target).
VESPID_DEVICE inline arc_key list_of(vertex_id v) { return key_of(v, 0); }

/// Lists of ranks, ascending by key and then by rank.
struct timelines_view {
  const arc_key* keys = nullptr;
  const event_rank* ranks = nullptr;
  std::uint32_t size = 0;
  /// Where the keys of each 2^shift vertices start. The last bucket takes all further keys.
  const std::uint32_t* buckets = nullptr;
  std::uint32_t last_bucket = 0;
  unsigned shift = 0;

  /// The place at which this rank is in this list, or would be.
  [[nodiscard]] VESPID_DEVICE std::uint32_t place_of(arc_key key, event_rank rank) const {
    const std::uint32_t bucket = minimum{}(source_of(key) >> shift, last_bucket);
    return partition_point(buckets[bucket], buckets[bucket + 1], [&](std::uint32_t i) {
      return keys[i] < key || (keys[i] == key && ranks[i] < rank);
    });
  }

  /// Where the list's entries that are before `end`, and have at least this rank, begin.
  [[nodiscard]] VESPID_DEVICE std::uint32_t back_to(arc_key key, event_rank rank,
                                                    std::uint32_t end) const {
    return gallop_back(0, end, [&](std::uint32_t i) { return keys[i] != key || ranks[i] < rank; });
  }

  /// The places of the list's entries that have these ranks.
  [[nodiscard]] VESPID_DEVICE interval find(arc_key key, interval wanted) const {
    const std::uint32_t end = place_of(key, wanted.end);
    return {back_to(key, wanted.begin, end), end};
  }
};

enum class listed_by : std::uint8_t { source, target, pair };

class timelines {
 public:
  timelines() = default;
  /// With `both_ways`, each event also counts as its own reverse. A loop is in a list only once,
  /// and its second entry lies behind all lists, under no_key.
  timelines(ranked_events events, listed_by order, bool both_ways, vertex_id id_bound);

  [[nodiscard]] const timelines_view& view() const { return view_; }

 private:
  device_array<arc_key> keys_;
  device_array<event_rank> ranks_;
  device_array<std::uint32_t> buckets_;
  timelines_view view_;
};

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
