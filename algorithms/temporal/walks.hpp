// Random walks that respect time, as in CTDNE (Nguyen et al., 2018) and, backwards, in causal
// anonymous walks (Wang et al., 2021). Each step is uniform over the events that it may take.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <vespid/graph/events/event_graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct temporal_walk_options {
  std::uint32_t steps = 10;
  /// One time for all the walks, or one for each. A walk's first event is at this time or later;
  /// or, backwards, before it. Unset: any event may be the first.
  time_span start;
  bool backward = false;   ///< Goes back in time, and against the events' direction.
  bool inclusive = false;  ///< Whether a step may take an event at the time of the last.
  std::optional<time_length> max_wait;  ///< The longest time between two events of a walk.
  std::uint64_t seed = 0;               ///< One seed draws the same walks on every device.
};

/// A walk that has no event to take ends, and the rest of its rows is padding.
struct temporal_walks_result {
  device_array<vertex_id> vertices;  ///< A row of steps + 1 for each walk, padded with no_vertex.
  device_array<event_id> events;     ///< A row of `steps`, padded with no_event.
};

namespace detail {
temporal_walks_result run_temporal_walks(backend<device_kind::cpu>, const event_graph& g,
                                         std::span<const vertex_id> starts,
                                         const temporal_walk_options& options);
temporal_walks_result run_temporal_walks(backend<device_kind::cuda>, const event_graph& g,
                                         std::span<const vertex_id> starts,
                                         const temporal_walk_options& options);
}  // namespace detail

/// A start may be any id. Throws invalid_input if a time in `start` is missing, or has expired.
inline temporal_walks_result temporal_walks(const event_graph& g, std::span<const vertex_id> starts,
                                            const temporal_walk_options& options = {},
                                            stream work = {}) {
  return detail::dispatch(g.graph().device(), work, [&](auto on) {
    return detail::run_temporal_walks(on, g, starts, options);
  });
}

}  // namespace vespid
