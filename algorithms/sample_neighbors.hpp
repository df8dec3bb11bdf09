// Neighbour sampling for graph learning: a few neighbours of each seed, a few of each of those, and
// so on. A vertex is sampled from once, in the hop after the one that first reaches it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <vespid/graph/events/event_query.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/graph/time_span.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

enum class neighbor_choice : std::uint8_t {
  uniform,
  weighted,  ///< Each draw is in proportion to the weights. An edge of weight 0 is never drawn.
  /// The edges with the latest times; ties go to the smallest id. This choice needs `before`.
  latest,
};

/// A fanout that takes every neighbour.
inline constexpr std::uint32_t all_neighbors = ~std::uint32_t{0};

struct sampling_options {
  std::vector<std::uint32_t> fanouts;  ///< For each hop, how many neighbours a vertex gets at most.
  neighbor_choice choice = neighbor_choice::uniform;
  /// If true, a vertex that has any neighbour gets the whole fanout. It cannot be used with
  /// `latest`.
  bool with_replacement = false;
  bool incoming = false;  ///< Follows arcs backwards. A directed graph must keep its in-edges.
  bool disjoint = false;  ///< Gives each seed a sample of its own. `before` implies it.
  /// A time for each seed, of the type that `time_column` holds. In all its hops, a seed's sample
  /// has only edges whose time is strictly before the seed's.
  time_span before;
  std::string time_column = "time";
  std::vector<std::string> columns;  ///< The graph's columns whose values are wanted.
  std::uint64_t seed = 0;            ///< One seed draws the same sample on every device.
};

/// Each array has an entry for each edge. The edges of one center lie together, centers ascending.
struct sampled_hop {
  device_array<std::uint32_t> centers;    ///< The end that was sampled from: a place in `vertices`.
  device_array<std::uint32_t> neighbors;  ///< The end that was drawn: a place in `vertices`.
  device_array<double> weights;           ///< Empty if the graph has none.
  /// For each of sampling_options::columns, values of that column's width.
  std::vector<device_array<std::byte>> columns;
  device_array<event_id> events;  ///< In a sample of events, their numbers.
  column_array times;             ///< In a sample of events, their times.
};

struct neighbor_sample {
  /// The seeds as given, and then the vertices that each hop reaches first.
  device_array<vertex_id> vertices;
  /// How many of `vertices` lie within 0, 1, 2, ... hops: one entry more than there are hops.
  std::vector<std::size_t> vertices_within;
  /// If the samples are disjoint, the place of the seed that each of `vertices` belongs to.
  device_array<std::uint32_t> seed_of;
  std::vector<sampled_hop> hops;
};

namespace detail {
neighbor_sample run_sample_neighbors(backend<device_kind::cpu>, const graph& g,
                                     std::span<const vertex_id> seeds,
                                     const sampling_options& options);
neighbor_sample run_sample_neighbors(backend<device_kind::cuda>, const graph& g,
                                     std::span<const vertex_id> seeds,
                                     const sampling_options& options);
}  // namespace detail

/// Throws invalid_input if a seed is not in `g`, or a weighted draw meets a negative or infinite
/// weight.
inline neighbor_sample sample_neighbors(const graph& g, std::span<const vertex_id> seeds,
                                        const sampling_options& options, stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_sample_neighbors(on, g, seeds, options);
  });
}

}  // namespace vespid
