// The few numbers that sum up a result, found where it lies. After a small batch, copying it to the
// host would cost many times what repairing it did. None depends on the device or on scheduling.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail {

/// Of the vertices that a search has reached.
template <class Length>
struct search_totals {
  std::uint64_t vertices = 0;
  Length farthest = 0;
  Length sum = 0;
};

struct scored_vertex {
  vertex_id vertex;
  double score;
};

/// Every span is on the back end's device.
template <device_kind Kind>
struct summaries {
  static search_totals<std::uint64_t> of_depths(std::span<const std::uint32_t> depth);
  static search_totals<double> of_distances(std::span<const double> distance);
  /// Each component is labelled with one of its members.
  static vertex_id largest_component(std::span<const vertex_id> label);
  /// The `count` vertices of highest score, all that tie with them, and as a rule a few more. If
  /// `g` is given, its erased vertices are passed over.
  static std::vector<scored_vertex> leaders(std::span<const double> score, std::size_t count,
                                            const graph* g);
};

/// Returns find(summaries) for a device.
template <class Find>
auto sum_up(device where, Find find) {
  return dispatch(where, nullptr, [&](auto on) { return find(summaries<decltype(on)::kind>()); });
}

}  // namespace vespid::detail
