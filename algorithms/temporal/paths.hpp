// Time-respecting search: where something can get to, and when, if it moves only along events whose
// times rise. With a limit on waiting a path may pass a vertex more than once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vespid/graph/events/event_graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct temporal_path_options {
  /// All of a path's events lie in [start, end]. Unset: the earliest live event's time, and now().
  std::optional<exact_time> start;
  std::optional<exact_time> end;
  std::optional<std::uint32_t> max_hops;
  std::optional<time_length> max_wait;  ///< The longest time between two events of a path.
  bool inclusive = false;               ///< Whether consecutive events may have the same time.
  std::vector<column_filter> where;     ///< Only the events that pass all of these are taken.
};

namespace detail {
/// A node of the tree of paths. With limits, the best path to a vertex need not begin with the best
/// path to the vertex before it, so the tree is of events and not of vertices.
struct path_step {
  static constexpr std::uint32_t none = ~0U;

  event_id event;
  std::uint32_t previous;
};
}  // namespace detail

/// Each array has an entry for each id. Of the paths with the best time, one with the fewest hops
/// is reported, the same on every device.
struct temporal_paths {
  static constexpr std::uint32_t unreached = ~0U;

  /// The earliest arrival, or the latest departure. A vertex that the search starts from has
  /// `start`, or `end`. An unreached one has NaN, or for whole numbers and dates no_date.
  column_array time;
  device_array<std::uint32_t> hops;  ///< Or `unreached`.
  device_array<event_id> event;      ///< The one that has that time, or no_event.
  device_array<vertex_id> parent;    ///< That event's other end, or no_vertex.
  vertex_id reached = 0;             ///< With the vertices that the search starts from.

  /// The events of the vertex's path, in order of time. Throws invalid_input if it is unreached.
  [[nodiscard]] std::vector<event_id> path(vertex_id v) const;

  // What path() reads.
  device_array<std::uint32_t> last_step;
  device_array<detail::path_step> steps;
  bool is_backward = false;
};

namespace detail {
temporal_paths run_temporal_paths(backend<device_kind::cpu>, const event_graph& g,
                                  std::span<const vertex_id> origins,
                                  const temporal_path_options& options, bool backward);
temporal_paths run_temporal_paths(backend<device_kind::cuda>, const event_graph& g,
                                  std::span<const vertex_id> origins,
                                  const temporal_path_options& options, bool backward);

std::vector<event_id> run_path(backend<device_kind::cpu>, const temporal_paths& paths, vertex_id v);
std::vector<event_id> run_path(backend<device_kind::cuda>, const temporal_paths& paths,
                               vertex_id v);
}  // namespace detail

inline std::vector<event_id> temporal_paths::path(vertex_id v) const {
  return detail::dispatch(hops.device(), nullptr,
                          [&](auto on) { return detail::run_path(on, *this, v); });
}

/// How early each vertex can be reached from any of `sources`. Erasures play no part. Throws
/// invalid_input if a source is not in `g`, or the range is reversed or has expired.
inline temporal_paths earliest_arrival(const event_graph& g, std::span<const vertex_id> sources,
                                       const temporal_path_options& options = {},
                                       stream work = {}) {
  return detail::dispatch(g.graph().device(), work, [&](auto on) {
    return detail::run_temporal_paths(on, g, sources, options, false);
  });
}

/// How late each vertex can be left, and yet one of `targets` be reached.
inline temporal_paths latest_departure(const event_graph& g, std::span<const vertex_id> targets,
                                       const temporal_path_options& options = {},
                                       stream work = {}) {
  return detail::dispatch(g.graph().device(), work, [&](auto on) {
    return detail::run_temporal_paths(on, g, targets, options, true);
  });
}

inline temporal_paths earliest_arrival(const event_graph& g, vertex_id source,
                                       const temporal_path_options& options = {},
                                       stream work = {}) {
  return earliest_arrival(g, std::span(&source, 1), options, work);
}

inline temporal_paths latest_departure(const event_graph& g, vertex_id target,
                                       const temporal_path_options& options = {},
                                       stream work = {}) {
  return latest_departure(g, std::span(&target, 1), options, work);
}

}  // namespace vespid
