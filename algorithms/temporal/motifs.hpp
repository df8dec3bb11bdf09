// Counts of the 36 temporal motifs that have three events and two or three vertices (Paranjape,
// Benson and Leskovec, "Motifs in Temporal Networks", WSDM 2017). See docs/features.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vespid/graph/events/event_graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

/// Motif 6(i - 1) + (j - 1) is the paper's M(i,j).
inline constexpr std::size_t motif_count = 36;

/// The motif's three events in order, with a letter for each vertex, as in "ab_bc_ca".
inline std::string motif_name(std::size_t motif) {
  constexpr std::array second{"cb", "bc", "ca", "ac", "ba", "ab"};
  constexpr std::array third{"ab", "ba", "ac", "ca", "bc", "cb"};
  return std::string("ab_") + second.at(motif / 6) + "_" + third.at(motif % 6);
}

struct motif_options {
  time_length within;  ///< The longest time from a motif's first event to its last.
  bool by_vertex = false;
  /// Only the events of [from, to) that pass all filters count.
  std::optional<exact_time> from;
  std::optional<exact_time> to;
  std::vector<column_filter> where;
};

struct motif_counts {
  std::array<std::uint64_t, motif_count> total{};
  /// If it was asked for, a row of motif_count for each id: the instances that the vertex is in.
  device_array<std::uint64_t> by_vertex;
};

namespace detail {
motif_counts run_motifs(backend<device_kind::cpu>, const event_graph& g,
                        const motif_options& options);
motif_counts run_motifs(backend<device_kind::cuda>, const event_graph& g,
                        const motif_options& options);
}  // namespace detail

/// An instance is three live events, in order of time and then of number. Loops and erasures are in
/// none. Throws invalid_input for an undirected graph, for a range that is reversed or has expired,
/// and if a count might not fit 63 bits.
inline motif_counts temporal_motifs(const event_graph& g, const motif_options& options,
                                    stream work = {}) {
  return detail::dispatch(g.graph().device(), work,
                          [&](auto on) { return detail::run_motifs(on, g, options); });
}

}  // namespace vespid
