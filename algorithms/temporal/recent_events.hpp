// The latest events of each of many vertices, before a time of its own. A row costs a binary search
// and its k entries, however many events its vertex has.
#pragma once

#include <cstdint>
#include <span>

#include <vespid/graph/events/event_graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct recent_options {
  std::uint32_t k = 10;
  time_span before;        ///< One time for all the vertices, or one for each. Unset: no limit.
  bool inclusive = false;  ///< Whether events at `before` itself count.
  arc_direction direction = arc_direction::out;
};

/// Each array has a row of k for each vertex, newest first. Of events at one time, the one with the
/// higher number is the newer.
struct recent_result {
  device_array<event_id> events;      ///< Padded with no_event.
  device_array<vertex_id> neighbors;  ///< The events' other ends, padded with no_vertex.
  column_array times;                 ///< Padded with NaN, or for whole numbers and dates no_date.
};

namespace detail {
recent_result run_recent_events(backend<device_kind::cpu>, const event_graph& g,
                                std::span<const vertex_id> vertices, const recent_options& options);
recent_result run_recent_events(backend<device_kind::cuda>, const event_graph& g,
                                std::span<const vertex_id> vertices, const recent_options& options);
}  // namespace detail

/// A vertex may be any id: one that the graph lacks has no events. Erasures are passed over. Throws
/// invalid_input if a time in `before` is missing, or has expired.
inline recent_result recent_events(const event_graph& g, std::span<const vertex_id> vertices,
                                   const recent_options& options = {}, stream work = {}) {
  return detail::dispatch(g.graph().device(), work, [&](auto on) {
    return detail::run_recent_events(on, g, vertices, options);
  });
}

}  // namespace vespid
