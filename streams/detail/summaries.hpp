// The few numbers that sum up a result, found where it lies. After a small batch, copying it to the
// host would cost many times what repairing it did. None depends on the device or on scheduling.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <vespid/algorithms/incremental/changed_answers.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail {

/// Of the vertices that a search has reached.
template <class Length>
struct search_totals {
  std::uint64_t vertices = 0;
  Length farthest = 0;
  Length sum = 0;

  VESPID_HOST_DEVICE search_totals operator+(const search_totals& other) const {
    return {vertices + other.vertices, farthest < other.farthest ? other.farthest : farthest,
            sum + other.sum};
  }
};

/// The totals of each block of vertices, as of the last summary of one search. Without them, a
/// summary reads all vertices.
struct summary_cache {
  std::shared_ptr<void> blocks;
};

/// Every span is on the back end's device.
template <device_kind Kind>
struct summaries {
  static search_totals<std::uint64_t> of_depths(std::span<const std::uint32_t> depth,
                                                summary_cache& cache);
  static search_totals<double> of_distances(std::span<const double> distance, summary_cache& cache);
  /// Says which vertices' answers are no longer those of the cache.
  static void note_changes(std::span<const vertex_id> vertices, summary_cache& cache);
  /// Each component is labelled with one of its members.
  static vertex_id largest_component(std::span<const vertex_id> label);
  /// The `count` vertices of highest score, and all that tie with the last. If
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
