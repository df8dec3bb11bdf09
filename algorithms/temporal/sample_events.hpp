// Neighbour sampling over events, so that a pair's earlier events are not hidden by its latest.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <vespid/algorithms/sample_neighbors.hpp>
#include <vespid/graph/events/event_graph.hpp>

namespace vespid {

/// Whose time limits the hops after the first.
enum class hop_time : std::uint8_t {
  seed,   ///< The seed's. A vertex appears once in each seed's sample.
  event,  ///< That of the event that led there. Each event's end is then a vertex of its own.
};

struct event_sampling_options {
  std::vector<std::uint32_t> fanouts;  ///< For each hop, how many events a vertex gets at most.
  neighbor_choice choice = neighbor_choice::uniform;
  bool with_replacement = false;  ///< As in sampling_options.
  arc_direction direction = arc_direction::out;
  /// Gives each seed a sample of its own. Limits in time and hop_time::event imply it.
  bool disjoint = false;
  /// Only events in [since, before) are taken. Each is unset, one time for all the seeds, or one
  /// for each.
  time_span before;
  time_span since;
  bool inclusive = false;  ///< Whether events at a hop's upper limit itself count.
  hop_time later_hops = hop_time::seed;
  std::vector<std::string> columns;  ///< The events' columns whose values are wanted.
  std::uint64_t seed = 0;            ///< One seed draws the same sample on every device.
};

namespace detail {
neighbor_sample run_sample_events(backend<device_kind::cpu>, const event_graph& g,
                                  std::span<const vertex_id> seeds,
                                  const event_sampling_options& options);
neighbor_sample run_sample_events(backend<device_kind::cuda>, const event_graph& g,
                                  std::span<const vertex_id> seeds,
                                  const event_sampling_options& options);
}  // namespace detail

/// Each edge of the sample is an event, with its number and time. With `latest`, a center's events
/// come newest first. A seed may be any id: one that the graph lacks has no events. Throws
/// invalid_input if a limit is missing or has expired, or a weighted draw meets a bad weight.
inline neighbor_sample sample_neighbors(const event_graph& g, std::span<const vertex_id> seeds,
                                        const event_sampling_options& options, stream work = {}) {
  return detail::dispatch(g.graph().device(), work, [&](auto on) {
    return detail::run_sample_events(on, g, seeds, options);
  });
}

}  // namespace vespid
