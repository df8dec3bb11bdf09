// Searches from many sources. A batch of them runs as one traversal of disjoint copies of the
// graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>

#include <vespid/algorithms/detail/frontier/disjoint_copies.hpp>
#include <vespid/algorithms/detail/path_rules.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

inline constexpr double no_distance = std::numeric_limits<double>::infinity();

/// The distance of every visit from the source of its copy.
struct distance_table {
  disjoint_copies graph;
  const std::uint32_t* depth;     ///< Null if the graph has weights.
  const std::uint64_t* distance;  ///< The bits of doubles. Null if it has none.

  VESPID_DEVICE double operator[](vertex_id visit) const {
    return depth != nullptr ? depth_rule::value_of(depth[visit])
                            : distance_rule::value_of(distance[visit]);
  }

  /// Whether an arc lies on a shortest path. Its weight is at this slot of `lists`.
  [[nodiscard]] VESPID_DEVICE bool is_tight(vertex_id from, vertex_id to, const graph_ref& lists,
                                            slot_id slot) const {
    if (depth != nullptr) return depth[from] < depth[to] && depth[from] + 1 == depth[to];
    return from != to && (*this)[to] < no_distance &&
           (*this)[from] + lists.weight(slot) == (*this)[to];
  }
};

/// What one search has reached, its source included.
struct search_totals {
  double distances = 0;
  double reciprocals = 0;  ///< Of the distances above 0.
  double eccentricity = 0;
  vertex_id farthest = no_vertex;  ///< The smallest vertex at that distance.
  vertex_id reached = 0;

  VESPID_HOST_DEVICE search_totals operator+(const search_totals& other) const {
    const bool is_farther = eccentricity != other.eccentricity ? eccentricity > other.eccentricity
                                                               : farthest < other.farthest;
    return {distances + other.distances, reciprocals + other.reciprocals,
            maximum{}(eccentricity, other.eccentricity), is_farther ? farthest : other.farthest,
            reached + other.reached};
  }
};

/// One batch of searches, which has finished.
struct search_batch {
  std::span<const vertex_id> sources;  ///< On the device.
  distance_table table;
  device_array<std::uint32_t> depths;
  device_array<std::uint64_t> distances;

  /// For each source.
  [[nodiscard]] device_array<search_totals> totals() const;
};

class many_searches {
 public:
  /// Throws invalid_input for a weight that is no length.
  many_searches(const graph& g, arc_direction direction, bool use_weights);

  [[nodiscard]] const arc_lists& lists() const { return lists_; }

  /// `sources` are vertices, on the device, and no more than for_each_batch takes together.
  [[nodiscard]] search_batch search(std::span<const vertex_id> sources) const;

  /// Searches from all the sources, in order. If the device is full it tries again with a smaller
  /// batch, so `consume` must take all the memory that it needs before it changes anything.
  void for_each_batch(std::span<const vertex_id> sources,
                      const std::function<void(const search_batch&)>& consume);

  /// By id: the totals of each of `sources`, and empty totals for the others.
  device_array<search_totals> totals_by_id(std::span<const vertex_id> sources);

 private:
  arc_lists lists_;
  std::uint32_t stride_;
  std::size_t batch_size_;
  double step_ = 0;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
